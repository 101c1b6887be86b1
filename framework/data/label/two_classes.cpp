// A label that has two classes, or that the options make two of: which rows are positive.
#include "core/error.hpp"
#include "core/text.hpp"
#include "data/columns/ids.hpp"
#include "data/label/label.hpp"
#include "data/label/labelling.hpp"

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

class PositiveChoice {
 public:
  explicit PositiveChoice(Labelling& labelling)
      : labelling_(labelling),
        grid_(labelling.grid),
        column_(labelling.column),
        options_(labelling.options()),
        spec_(labelling.spec()),
        classes_(labelling.classes) {}

  void choose() {
    options_.names_classes() ? choose_named_classes() : choose_rare_class();
    name_classes();
    for (Class& one : std::span(classes_).first(positives_)) one.label = 1;
  }

 private:
  // Counts the training rows of the two classes. Gives the sign of the first one's lead in weight, or 0.
  int count_training_rows() {
    double lead = 0;
    for (Class& one : classes_) one.count = 0;
    for (std::size_t row = 0; row < grid_.rows(); ++row) {
      const double cell = grid_.at(row, column_);
      if (grid_.origins[row].held_out || is_gap(cell)) continue;
      const bool is_first = bits_of(cell) == bits_of(classes_[0].cell);
      ++classes_[is_first ? 0 : 1].count;
      if (grid_.weights) lead += grid_.at(row, *grid_.weights) * (is_first ? 1 : -1);
    }
    return (lead > 0 ? 1 : 0) - (lead < 0 ? 1 : 0);
  }

  // By the training rows alone. Names decide between classes of one size, or where rows and weights disagree. They
  // raise a doubt where sizes are close, as they are after resampling.
  void choose_rare_class() {
    const int by_weight = count_training_rows();
    const int by_rows =
        (classes_[0].count > classes_[1].count ? 1 : 0) - (classes_[0].count < classes_[1].count ? 1 : 0);
    const bool equal = by_rows + by_weight == 0;
    const auto name_order = [](const Class& one) { return std::pair(leaning(one), folded(one.name)); };
    if (equal ? name_order(classes_[1]) > name_order(classes_[0]) : by_rows + by_weight > 0)
      std::swap(classes_[0], classes_[1]);
    const Class& rare = classes_[0];
    const Class& common = classes_[1];
    const int lead = leaning(rare) - leaning(common);
    const std::string_view weighed = equal && by_weight != 0 ? ", and the one with fewer has more weight" : "";
    if (equal ? lead == 0 : lead < 0 && 2 * rare.count > common.count)
      labelling_.doubt("Either class could be the positive one, since the training rows have {}{}. Give {} or {}.",
                       describe(classes_), weighed, flag("positive", common.name), flag("positive", rare.name));
    else if (equal)
      labelling_.say("{}; {} is taken as positive. --positive changes that.",
                     by_weight == 0 ? "The classes are equally common" : "The class with fewer rows has more weight",
                     shown(rare.name));
    else if (leaning(rare) < 0)
      labelling_.say("The rare class is named {}, and is taken as positive. For the other, give {}.", shown(rare.name),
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
    if (!rest.empty())
      labelling_.say("Left out the rows of the other classes: {}.", describe({rest.begin(), rest.end()}));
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
    labelling_.loaded.origin.labels = {one_against_rest ? spec_.negative : classes_[positives_].name, classes_[0].name};
  }

  Labelling& labelling_;
  const Grid& grid_;
  std::size_t column_;
  const Options& options_;
  LabelSpec& spec_;
  Classes& classes_;           // once they are chosen, the positive ones first
  std::size_t positives_ = 1;  // how many those are
};

}  // namespace

void settle_two_classes(Labelling& labelling) {
  const Grid& grid = labelling.grid;
  const core::Dataset& dataset = labelling.loaded.dataset;
  const bool counts = are_counts(labelling.classes);
  PositiveChoice(labelling).choose();
  labelling.label_rows();
  std::array<std::size_t, 2> trained{};
  for (std::size_t row = 0; row < grid.rows(); ++row)
    trained[dataset.labels[row]] += grid.origins[row].held_out ? 0 : 1;
  if (trained[0] == 0 || trained[1] == 0)
    throw core::Refusal("{}: --holdout leaves no row of the class {} to train on. Hold out fewer rows.", grid.source,
                        shown(dataset.classes[trained[1] == 0 ? 1 : 0]));
  if (trained[1] > trained[0])
    labelling
        .say("The positive class is the majority, with {} of {} rows, so a sampler has little or nothing to do.{}",
             trained[1], trained[0] + trained[1], counts ? " For the rows with a count, give --positive '>0'." : "")
        .level = core::Level::warning;
}

}  // namespace skewbench::data
