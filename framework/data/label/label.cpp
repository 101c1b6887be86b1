#include "data/label/label.hpp"

#include <algorithm>
#include <utility>

#include "core/error.hpp"
#include "core/text.hpp"
#include "data/columns/ids.hpp"
#include "data/label/classes.hpp"
#include "data/totals.hpp"
#include "formats/limits.hpp"

namespace skewbench::data {
namespace {

using namespace formats;

// Above 0 for a name that usually marks the class of interest, below 0 for its opposite.
int leaning(const Class& one) {
  const std::string name = folded(one.name);
  const Names words = words_of(name);
  if (among(name, {"negative", "neg", "n", "false", "0", "-1", "ok", "good", "normal", "benign", "healthy", "legit",
                   "majority"}) ||
      (!words.empty() && among(words[0], {"no", "not", "non"})))
    return -1;
  return among(name, {"positive", "pos", "yes", "y", "true", "t", "1", "minority"}) || suggests_outcome(name) ? 1 : 0;
}

// --missing 0 is meant for readings, and not for a label of 0 and 1. So while the label is sought, the columns that it
// leaves with one value are read without it.
class SparedFlags {
 public:
  SparedFlags(Grid& grid, const Origin& origin) : grid_(grid), origin_(origin) {
    const auto is_class = [](const std::string& text) { return among(folded(text), {"0", "1", "-1"}); };
    if (std::ranges::none_of(grid.missing.everywhere, is_class)) return;
    Names others = grid.missing.everywhere;
    std::erase_if(others, is_class);
    for (std::size_t j = 0; j < grid.width(); ++j) {
      if (grid.values(j, 1).size() > 1 || grid.roles[j] == Role::dropped || grid.roles[j] == Role::splits) continue;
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
    const bool named = !options_.positive.empty() || !options_.negative.empty();
    if (classes_.size() < 2 || classes_.size() > (named ? most : 2))
      throw core::Refusal("{}: the label's column {} {}{}", grid_.source, shown(spec_.name), fault(), rivals);
    const bool counts = are_counts(classes_);
    named ? choose_named_classes() : choose_rare_class();
    name_classes();
    label_rows();
    const std::array<std::size_t, 2> trained =
        count_trained([&](std::size_t row) { return loaded_.dataset.labels[row]; });
    if (trained[0] == 0 || trained[1] == 0)
      throw core::Refusal("{}: --holdout leaves no row of the class {} to train on. Hold out fewer rows.", grid_.source,
                          shown(trained[1] == 0 ? spec_.positive : spec_.negative));
    if (trained[1] > trained[0])
      say("The positive class is the majority, with {} of {} rows, so a sampler has little or nothing to do.{}",
          trained[1], trained[0] + trained[1], counts ? " For the rows with a count, give --positive '>0'." : "")
          .level = core::Level::warning;
  }

 private:
  template <class... Arguments>
  core::Finding& say(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    return note(loaded_.dataset.findings, "classes", {spec_.name}, format, std::forward<Arguments>(arguments)...);
  }

  // The training rows for which `side` gives 0, and 1. It may give 2 for neither.
  std::array<std::size_t, 2> count_trained(const auto& side) const {
    std::array<std::size_t, 3> counts{};
    for (std::size_t row = 0; row < grid_.rows(); ++row) counts[side(row)] += grid_.origins[row].held_out ? 0 : 1;
    return {counts[0], counts[1]};
  }

  // The ways to make two classes of more.
  std::string offer_classes() const {
    const std::string rarest = flag("positive", classes_.back().name);
    const std::string commonest = flag("negative", classes_[0].name);
    std::string pairs = rarest + ' ' + commonest;
    if (classes_.size() == 3) pairs += fmt::format(" or {} {}", rarest, flag("negative", classes_[1].name));
    return fmt::format(
        "Give {} to set one class against the rest, {} to make all others positive, or {} to leave the others out",
        rarest, commonest, pairs);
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
          "holds counts or numbered classes: {}. Give --positive '>0' for all but 0, or {} for one against the rest, "
          "or "
          "name another column with --target.",
          all, flag("positive", rarest.name));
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
    return fmt::format("has {} classes: {}.{} {}. Or name another column with --target.", classes_.size(), all, slip,
                       offer_classes());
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

  // By the training rows alone. Names decide between classes of one size, and raise a doubt where sizes are close, as
  // they are after resampling.
  void choose_rare_class() {
    const auto counts = count_trained([&](std::size_t row) {
      const std::uint64_t cell = bits_of(grid_.at(row, column_));
      return std::ranges::find(classes_, cell, [](const Class& one) { return bits_of(one.cell); }) - classes_.begin();
    });
    for (const std::size_t i : {0, 1}) classes_[i].count = counts[i];
    std::ranges::sort(classes_, [](const Class& a, const Class& b) {
      return std::tuple(a.count, leaning(b), folded(b.name)) < std::tuple(b.count, leaning(a), folded(a.name));
    });
    const Class& rare = classes_[0];
    const Class& common = classes_[1];
    const int lead = leaning(rare) - leaning(common);
    const bool equal = rare.count == common.count;
    if (equal ? lead == 0 : lead < 0 && 2 * rare.count > common.count)
      note(loaded_.dataset.findings, "label", {spec_.name},
           "Either class could be the positive one, since the training rows have {}. Give {} or {}.",
           describe(classes_), flag("positive", common.name), flag("positive", rare.name))
          .level = core::Level::doubt;
    else if (equal)
      say("The classes are equally common; {} is taken as positive. --positive changes that.", shown(rare.name));
    else if (leaning(rare) < 0)
      say("The rare class is named {}, and is taken as positive. For the other, give {}.", shown(rare.name),
          flag("positive", common.name));
  }

  // A class that is spelt like a comparison is that class.
  void look_up(std::string_view option, const Names& values, Names& classes, Names* comparisons) const {
    for (const std::string& value : values) {
      const Class* one = find_class(classes_, value);
      if (one == nullptr && (comparisons == nullptr || !is_comparison(value)))
        throw core::Refusal("{}: --{}: the label's column {} has no class {}. Choose from: {}.", grid_.source, option,
                            shown(spec_.name), shown(value), describe(classes_));
      Names& list = one != nullptr ? classes : *comparisons;
      const std::string& text = one != nullptr ? one->name : value;
      if (std::ranges::count(list, text) == 0) list.push_back(text);
    }
  }

  bool is_named_positive(const Class& one) const {
    const bool negative = std::ranges::count(spec_.negatives, one.name) > 0;
    if (negative && std::ranges::count(spec_.classes, one.name) > 0)
      throw core::Refusal("{}: --positive and --negative both name {}. Give it to one.", grid_.source, shown(one.name));
    if (negative || options_.positive.empty()) return !negative;
    if (const std::optional<bool> chosen = is_positive(spec_, one.name, number_of(grid_, one))) return *chosen;
    throw core::Refusal("{}: {} is not a number, so it cannot be compared. Correct it, or leave such rows out with {}.",
                        grid_.place(one.first_row, column_), shown(one.name),
                        flag("missing", spec_.name + '=' + one.name));
  }

  void choose_named_classes() {
    look_up("positive", options_.positive, spec_.classes, &spec_.comparisons);
    look_up("negative", options_.negative, spec_.negatives, nullptr);
    const auto others =
        std::ranges::stable_partition(classes_, [&](const Class& one) { return is_named_positive(one); });
    positives_ = classes_.size() - others.size();
    if (others.empty() || positives_ == 0)
      throw core::Refusal("{}: with these options the label's column {} would have no {} row. It holds {}.",
                          grid_.source, shown(spec_.name), others.empty() ? "negative" : "positive",
                          describe(classes_));
    if (spec_.comparisons.empty() && positives_ == 1) spec_.classes.clear();
    if (options_.negative.empty())
      spec_.rest = others.size() > 1 ? Rest::negative : Rest::refused;
    else
      spec_.rest = options_.positive.empty() ? Rest::positive : Rest::unlabelled;
    if (spec_.rest != Rest::unlabelled) return;

    const auto rest = std::ranges::stable_partition(
        others, [&](const Class& one) { return std::ranges::count(spec_.negatives, one.name) > 0; });
    if (!rest.empty()) say("Left out the rows of the other classes: {}.", describe({rest.begin(), rest.end()}));
    classes_.erase(rest.begin(), rest.end());
  }

  void name_classes() {
    Names names = spec_.classes;
    names.insert(names.end(), spec_.comparisons.begin(), spec_.comparisons.end());
    spec_.positive = names.empty() ? classes_[0].name : core::join(names, " or ");
    spec_.negative = spec_.negatives.empty() ? classes_.back().name : core::join(spec_.negatives, " or ");
    if (spec_.rest == Rest::negative) spec_.negative = "not " + spec_.positive;
    if (spec_.rest == Rest::positive && positives_ > 1) spec_.positive = "not " + spec_.negative;
    const bool one_against_rest = spec_.rest == Rest::negative && names.empty();
    loaded_.origin.labels = {one_against_rest ? spec_.negative : classes_[positives_].name, classes_[0].name};
    loaded_.dataset.positive = spec_.positive;
    loaded_.dataset.negative = spec_.negative;
    loaded_.dataset.classes = {spec_.negative, spec_.positive};
  }

  void label_rows() {
    std::unordered_map<std::uint64_t, std::uint8_t> labels;
    for (std::size_t i = 0; i < classes_.size(); ++i) labels[bits_of(classes_[i].cell)] = i < positives_ ? 1 : 0;
    core::Dataset& dataset = loaded_.dataset;
    std::vector<bool> labelled(grid_.rows());
    core::Rows blank_lines;
    for (std::size_t row = 0; row < grid_.rows(); ++row) {
      const double cell = grid_.at(row, column_);
      if (is_gap(cell)) blank_lines.push_back(grid_.origins[row].line);
      const auto label = labels.find(bits_of(cell));
      if (label == labels.end()) continue;
      labelled[row] = true;
      dataset.labels.push_back(label->second);
      dataset.row_numbers.push_back(static_cast<std::uint32_t>(row + 1));
    }
    if (!blank_lines.empty()) note_unlabelled(dataset.findings, spec_, blank_lines.size(), blank_lines[0]);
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
  const Options& options = loaded.origin.options;
  SparedFlags spared(grid, loaded.origin);
  const Target target = find_target(grid, options.positive.empty() ? options.negative : options.positive);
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
  Labelling(grid, target.column, loaded).settle(rivals);
}

void doubt_resampled_class(Loaded& loaded) {
  core::Dataset& dataset = loaded.dataset;
  if (!loaded.origin.options.positive.empty() || !loaded.origin.options.negative.empty()) return;
  const auto is_about_negatives = [](const core::Finding& finding) {
    const auto label = finding.figures.find("class");
    return finding.code == "resampled" && finding.level == core::Level::doubt && label != finding.figures.end() &&
           label->second == 0;
  };
  if (std::ranges::none_of(dataset.findings, is_about_negatives)) return;
  note(dataset.findings, "label", {dataset.target},
       "The class {} seems to have been the rare one before it was over-sampled. Give {}, or else {}.",
       shown(dataset.negative), flag("positive", dataset.negative), flag("positive", dataset.positive))
      .level = core::Level::doubt;
}

}  // namespace skewbench::data
