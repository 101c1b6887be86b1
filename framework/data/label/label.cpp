#include "data/label/label.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/text.hpp"
#include "data/label/classes.hpp"
#include "data/totals.hpp"
#include "formats/limits.hpp"

namespace skewbench::data {
namespace {

using namespace formats;

// Above 0 for a name that usually marks the class of interest, below 0 for its opposite.
int leaning(const Class& one) {
  const std::string name = folded(one.name);
  if (among(name, {"positive", "pos", "yes", "y", "true", "t", "1"})) return 1;
  return among(name, {"negative", "neg", "no", "n", "false", "0", "-1"}) ? -1 : 0;
}

// The label's column on its way from values to two classes.
class Labelling {
 public:
  Labelling(Grid& grid, std::size_t column, Loaded& loaded)
      : grid_(grid),
        column_(column),
        loaded_(loaded),
        options_(loaded.origin.options),
        spec_(loaded.origin.spec.label) {}

  // `rivals` ends a refusal.
  void settle(const std::string& rivals) {
    promote_missing_word();
    const std::size_t most = std::ranges::any_of(options_.positive, is_comparison) ? grid_.rows() : limits::words;
    classes_ = classes_of(grid_, column_, most);
    merge_spellings();
    if (classes_.size() < 2 || classes_.size() > (options_.positive.empty() ? 2 : most))
      throw core::Refusal("{}: the label's column {} {}{}", grid_.source, shown(spec_.name), fault(), rivals);
    const bool counts = are_counts(classes_);
    options_.positive.empty() ? choose_rare_class() : choose_named_classes();
    name_classes();
    label_rows();
    const core::Dataset& dataset = loaded_.dataset;
    if (2 * dataset.positives() > dataset.rows())
      say("The positive class is the majority, with {} of {} rows, so a sampler has little or nothing to do.{}",
          dataset.positives(), dataset.rows(), counts ? " For the rows with a count, give --positive '>0'." : "")
          .level = core::Level::warning;
  }

 private:
  template <class... Arguments>
  core::Finding& say(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    return note(loaded_.dataset.findings, "classes", {spec_.name}, format, std::forward<Arguments>(arguments)...);
  }

  // Why the classes will not do.
  std::string fault() const {
    const std::string all = describe(classes_);
    if (classes_.empty()) return "is empty. Fill it in, or name another with --target.";
    if (classes_.size() == 1 && classes_[0].count + 1 < grid_.rows())
      return fmt::format(
          "has only one class, {}, and is blank or counts as missing in the other {} rows. If those are the negatives, "
          "fill them in, and leave their code out of --missing.",
          all, grid_.rows() - classes_[0].count);
    if (classes_.size() == 1)
      return fmt::format("has only one class, {}. Add rows of the other, or name another column with --target.", all);
    const Class& rarest = classes_.back();
    if (are_counts(classes_) && (classes_.size() > 3 || rarest.count > 1))
      return fmt::format(
          "holds counts or numbered classes: {}. Give --positive '>0' for all but 0, or --positive VALUE for one "
          "against the rest, or name another column with --target.",
          all);
    if (classes_.size() > limits::words || (classes_.size() > 20 && 2 * classes_.size() > grid_.rows()))
      return fmt::format(
          "has {}{} different values, so it holds no classes. Divide numbers in two with a comparison such as "
          "--positive '>10', or name another column with --target.",
          classes_.size() > limits::words ? "over " : "", std::min(classes_.size(), limits::words));
    std::string slip;
    if (rarest.count == 1)
      slip = fmt::format(" {} is on line {} alone: correct it if it is a slip{}.", shown(rarest.name),
                         grid_.origins[rarest.first_row].line,
                         rarest.first_row == 0 && !grid_.header.named ? ", or give --header yes if it is a name" : "");
    return fmt::format(
        "has {} classes: {}.{} Set one or more against the rest with --positive VALUE, or name another column with "
        "--target.",
        classes_.size(), all, slip);
  }

  // Beside a single class, a word such as "NA" or "null" can only be the other one. So can a blank, if most rows have
  // it.
  void promote_missing_word() {
    CellParser& parser = grid_.parsers[column_];
    Names gaps;
    for (const auto& [text, cell] : parser.known)
      if (is_gap(cell)) gaps.push_back(text);
    if (gaps.size() != 1 || classes_of(grid_, column_, 1).size() != 1) return;
    if (!among(gaps[0], {"na", "n/a", "null"}) && !is_ticked(grid_, column_)) return;
    const double word = parser.add_word(gaps[0]);
    for (std::size_t row = 0; row < grid_.rows(); ++row)
      if (is_gap(grid_.at(row, column_))) grid_.at(row, column_) = word;
    say("{} is taken as a class, since there is only one other.",
        gaps[0].empty() ? "A blank label" : "The label " + shown(gaps[0]));
  }

  // Does so only where that leaves two classes.
  void merge_spellings() {
    if (grid_.parsers[column_].words.empty() || classes_.size() <= 2) return;
    const auto meanings = by_meaning(classes_);
    Names variants;
    std::unordered_map<std::uint64_t, double> usual;
    for (const Class& one : classes_) {
      const Class* meant = meanings.at(folded(one.name));
      usual[bits_of(one.cell)] = meant->cell;
      if (meant != &one) variants.push_back(one.name);
    }
    if (variants.empty()) return;
    if (meanings.size() > 2) {
      say("The labels {} differ from others only in form, but count as classes of their own.", listed(variants));
      return;
    }
    for (std::size_t row = 0; row < grid_.rows(); ++row)
      if (const auto found = usual.find(bits_of(grid_.at(row, column_))); found != usual.end())
        grid_.at(row, column_) = found->second;
    classes_ = classes_of(grid_, column_, limits::words);
    say("Merged other spellings of the labels ({}), which leaves {}.", listed(variants), describe(classes_));
  }

  void choose_rare_class() {
    std::swap(classes_[0], classes_[1]);
    if (classes_[0].count == classes_[1].count) {
      std::ranges::sort(classes_, std::greater(),
                        [](const Class& one) { return std::pair(leaning(one), folded(one.name)); });
      say("The classes are equally common; {} is taken as positive. --positive changes that.", shown(classes_[0].name));
    } else if (leaning(classes_[0]) < 0) {
      say("The rare class is named {}, and is taken as positive. For the other, give --positive {}.",
          shown(classes_[0].name), core::shell_word(classes_[1].name));
    }
  }

  // A class that is spelt like a comparison is that class.
  void choose_named_classes() {
    const std::string start = fmt::format("{}: --positive: the label's column {}", grid_.source, shown(spec_.name));
    for (const std::string& value : options_.positive) {
      const Class* one = find_class(classes_, value);
      if (one == nullptr && !is_comparison(value))
        throw core::Refusal("{} has no class {}. Choose from: {}.", start, shown(value), describe(classes_));
      Names& list = one != nullptr ? spec_.classes : spec_.comparisons;
      const std::string& text = one != nullptr ? one->name : value;
      if (std::ranges::count(list, text) == 0) list.push_back(text);
    }
    const auto rest = std::ranges::stable_partition(classes_, [&](const Class& one) {
      if (const std::optional<bool> chosen = is_positive(spec_, one.name, number_of(grid_, one))) return *chosen;
      throw core::Refusal(
          "{}: {} is not a number, so it cannot be compared. Correct it, or count it as missing with --missing.",
          grid_.place(one.first_row, column_), shown(one.name));
    });
    positives_ = classes_.size() - rest.size();
    if (rest.empty() || positives_ == 0)
      throw core::Refusal("{} would have no {} row. It holds {}.", start, rest.empty() ? "negative" : "positive",
                          describe(classes_));
    if (spec_.comparisons.empty() && positives_ == 1) spec_.classes.clear();
  }

  void name_classes() {
    Names names = spec_.classes;
    names.insert(names.end(), spec_.comparisons.begin(), spec_.comparisons.end());
    spec_.against_rest = classes_.size() > positives_ + 1;
    spec_.positive = names.empty() ? classes_[0].name : core::join(names, " or ");
    spec_.negative = spec_.against_rest ? "not " + spec_.positive : classes_.back().name;
    loaded_.origin.labels = {names.empty() ? spec_.negative : classes_[positives_].name, classes_[0].name};
    loaded_.dataset.positive = spec_.positive;
    loaded_.dataset.negative = spec_.negative;
  }

  void label_rows() {
    std::unordered_set<std::uint64_t> positive_cells;
    for (const Class& one : std::span(classes_).first(positives_)) positive_cells.insert(bits_of(one.cell));
    core::Dataset& dataset = loaded_.dataset;
    std::vector<bool> labelled(grid_.rows());
    for (std::size_t row = 0; row < grid_.rows(); ++row) {
      const double cell = grid_.at(row, column_);
      labelled[row] = !is_gap(cell);
      if (!labelled[row]) continue;
      dataset.labels.push_back(positive_cells.contains(bits_of(cell)) ? 1 : 0);
      dataset.row_numbers.push_back(static_cast<std::uint32_t>(row + 1));
    }
    if (dataset.rows() == grid_.rows()) return;
    const std::size_t first = std::ranges::find(labelled, false) - labelled.begin();
    note_unlabelled(dataset.findings, spec_, grid_.rows() - dataset.rows(), grid_.origins[first].line);
    grid_.filter(labelled);
  }

  Grid& grid_;
  std::size_t column_;
  Loaded& loaded_;
  const Options& options_;
  LabelSpec& spec_;
  Classes classes_;            // once they are chosen, the positive ones first
  std::size_t positives_ = 1;  // how many those are
};

}  // namespace

void take_labels(Grid& grid, Loaded& loaded) {
  const Target target = find_target(grid, loaded.origin.options.positive);
  const std::string& name = grid.name(target.column);
  grid.roles[target.column] = Role::target;
  loaded.dataset.target = name;
  loaded.origin.spec.label.name = name;
  loaded.origin.spec.label.position = target.column;

  const std::string rivals = offer_rivals(grid, target.rivals);
  if (!target.reason.empty()) {
    Names columns = grid.names(target.rivals);
    columns.insert(columns.begin(), name);
    core::Finding& guess =
        note(loaded.dataset.findings, "label", columns, "The label is taken from {}, {}.{}", shown(name), target.reason,
             rivals.empty() ? " If it is another, give --target." : rivals);
    if (target.doubtful) guess.level = core::Level::warning;
  }
  drop_totals(grid, target.column, loaded.dataset.findings);
  Labelling(grid, target.column, loaded).settle(rivals);
}

}  // namespace skewbench::data
