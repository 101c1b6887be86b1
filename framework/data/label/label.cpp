#include "data/label/label.hpp"

#include <algorithm>
#include <utility>

#include "core/error.hpp"
#include "core/text.hpp"
#include "data/label/labelling.hpp"
#include "data/totals.hpp"
#include "data/weights.hpp"
#include "formats/limits.hpp"

namespace skewbench::data {
namespace {

using namespace formats;

// --missing 0 is meant for readings, and not for a label of 0 and 1. So while the label is sought, the columns that it
// leaves with one value are read without it. With --multiclass so are all that may hold classes, and -1 is no class.
class SparedFlags {
 public:
  SparedFlags(Grid& grid, const Origin& origin) : grid_(grid), origin_(origin) {
    const bool many = origin.options.keeps_classes();
    const std::size_t most = many ? core::most_classes : 1;
    const auto is_class = [&](const std::string& text) {
      return among(folded(text), {"0", "1"}) || (!many && folded(text) == "-1");
    };
    if (std::ranges::none_of(grid.missing.everywhere, is_class)) return;
    Names others = grid.missing.everywhere;
    std::erase_if(others, is_class);
    for (std::size_t j = 0; j < grid.width(); ++j) {
      if (grid.values(j, most).size() > most || grid.roles[j] == Role::dropped || grid.roles[j] == Role::splits)
        continue;
      const CellParser& usual = usual_[j] = std::exchange(grid.parsers[j], {});
      grid.parsers[j].style = usual.style;
      grid.parsers[j].verbatim = usual.verbatim;
      grid.parsers[j].add_missing(others, grid.header.notation);
      grid.parsers[j].add_missing(grid.missing.own(j), grid.header.notation);
    }
    parse_again();
  }

  void keep_only(std::size_t label) {
    usual_.erase(label);
    for (auto& [j, parser] : usual_) grid_.parsers[j] = std::move(parser);
    parse_again();
  }

 private:
  void parse_again() {
    if (usual_.empty()) return;
    std::size_t index = 0;
    for (const TableOpener& open : origin_.tables) {
      const auto table = open();
      for (Row row; index < grid_.rows() && table->next(row) && row.fields.size() == grid_.width(); ++index)
        for (const auto& [j, parser] : usual_) grid_.at(index, j) = grid_.parsers[j].parse(row[j]);
    }
  }

  Grid& grid_;
  const Origin& origin_;
  std::map<std::size_t, CellParser> usual_;  // by column
};

// `rivals` ends a refusal.
void settle_classes(Labelling labelling, const std::string& rivals) {
  const Grid& grid = labelling.grid;
  const Options& options = labelling.options();
  promote_missing_word(labelling);
  const std::size_t most = std::ranges::any_of(options.positive, is_comparison) ? grid.rows() : limits::words;
  labelling.classes = classes_of(grid, labelling.column, most);
  merge_spellings(labelling);
  if (const std::string fault = find_fault(labelling, most); !fault.empty())
    throw core::Refusal("{}: the label's column {} {}{}", grid.source, shown(labelling.spec().name), fault, rivals);

  if (options.keeps_classes()) {
    std::size_t blank = grid.rows();
    for (const Class& one : labelling.classes) blank -= one.count;
    if (blank > labelling.classes[0].count && 3 * blank > grid.rows())
      labelling.doubt(
          "The label is missing in {} of {} rows, more than any class has, and they would be left out. If they are a "
          "class, such as \"none\", fill in its name.",
          blank, grid.rows());
  }
  if (options.keeps_classes() && labelling.classes.size() > 2)
    settle_many_classes(labelling);
  else
    settle_two_classes(labelling);
}

}  // namespace

void Labelling::label_rows() const {
  std::unordered_map<std::uint64_t, std::uint8_t> labels;
  for (const Class& one : classes) labels[bits_of(one.cell)] = one.label;
  std::vector<bool> labelled(grid.rows());
  core::Rows blank_lines;
  for (std::size_t row = 0; row < grid.rows(); ++row) {
    const double cell = grid.at(row, column);
    if (is_gap(cell)) blank_lines.push_back(grid.origins[row].line);
    const auto label = labels.find(bits_of(cell));
    if (label == labels.end()) continue;
    labelled[row] = true;
    loaded.dataset.labels.push_back(label->second);
  }
  if (!blank_lines.empty()) note_unlabelled(loaded.dataset.findings, spec(), blank_lines.size(), blank_lines[0]);
  keep_rows(grid, loaded, labelled);
  loaded.dataset.classes = spec().names();
}

void take_labels(Grid& grid, Loaded& loaded) {
  const Options& options = loaded.origin.options;
  SparedFlags spared(grid, loaded.origin);
  const Target target = find_target(grid, options);
  spared.keep_only(target.column);
  const std::string& name = grid.name(target.column);
  grid.roles[target.column] = Role::target;
  loaded.dataset.target = name;
  loaded.origin.spec.label.name = name;
  loaded.origin.spec.label.position = target.column;
  loaded.origin.spec.label.missing = grid.missing.own(target.column);

  const std::string rivals = offer_rivals(grid, target.rivals);
  if (!target.reason.empty()) {
    Names columns = grid.names(target.rivals);
    columns.insert(columns.begin(), name);
    core::Finding& guess =
        note(loaded.dataset.findings, "label", columns, "The label is taken from {}, {}.{}", shown(name), target.reason,
             rivals.empty() ? " If it is another, give --target." : rivals);
    if (target.doubtful) {
      guess.text += fmt::format(" If not, give --target {}.", grid.argument(target.column));
      guess.level = core::Level::doubt;
    }
  }
  drop_totals(grid, target.column, loaded.dataset.findings);
  loaded.dataset.row_numbers.resize(grid.rows());
  std::iota(loaded.dataset.row_numbers.begin(), loaded.dataset.row_numbers.end(), 1);
  loaded.origin.rows = grid.rows();
  if (grid.weights) drop_weightless_rows(grid, loaded);
  settle_classes({grid, target.column, loaded}, rivals);
}

void doubt_resampled_class(Loaded& loaded) {
  core::Dataset& dataset = loaded.dataset;
  if (dataset.class_count() > 2 || loaded.origin.options.names_classes()) return;
  const auto is_about_negatives = [](const core::Finding& finding) {
    const auto label = finding.figures.find("class");
    return finding.code == "resampled" && finding.level == core::Level::doubt && label != finding.figures.end() &&
           label->second == 0;
  };
  if (std::ranges::none_of(dataset.findings, is_about_negatives)) return;
  note(dataset.findings, "label", {dataset.target},
       "The class {} seems to have been the rare one before it was over-sampled. Give {}, or else {}.",
       shown(dataset.classes[0]), flag("positive", dataset.classes[0]), flag("positive", dataset.classes[1]))
      .level = core::Level::doubt;
}

}  // namespace skewbench::data
