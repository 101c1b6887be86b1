// Which column is the label, and which others might be.
#include "core/error.hpp"
#include "data/columns/ids.hpp"
#include "data/label/classes.hpp"
#include "data/label/label.hpp"
#include "formats/limits.hpp"

namespace skewbench::data {
namespace {

using namespace formats;
using Columns = std::vector<std::size_t>;

// A column with more values than this is not taken for classes unless it is asked for.
constexpr std::size_t few_classes = 30;

Columns where(Columns columns, const auto& test) {
  std::erase_if(columns, std::not_fn(test));
  return columns;
}

class Choice {
 public:
  Choice(const Grid& grid, const Options& options)
      : grid_(grid),
        positive_(options.positive.empty() ? options.negative : options.positive),
        keeps_classes_(options.keeps_classes()) {
    for (std::size_t j = 0; j < grid.width(); ++j) {
      const bool holds_values = !grid.parsers[j].words.empty() || !grid.parsers[j].first_numbers.empty();
      const bool free = grid.roles[j] == Role::free || grid.roles[j] == Role::categorical;
      if (free && (holds_values || is_label_name(grid.name(j)))) columns_.push_back(j);
    }
    if (columns_.empty())
      throw core::Refusal("{}: no column is left for the label. Name it with --target.", grid.source);
    last_ = columns_.back();
  }

  Target choose() const {
    Columns named = where(columns_, [&](std::size_t j) { return is_label_name(grid_.name(j)); });
    if (keeps_classes_ && positive_.empty())
      if (std::optional<Target> target = among_many_classes(named)) return *target;
    const bool usual_name = !named.empty();
    // Features have these names too, so they count only with two values.
    if (!usual_name)
      named = where(columns_, [&](std::size_t j) {
        return among(grid_.name(j), {"y", "response", "diagnosis"}) && has_two_values(j);
      });
    if (last_comes_first(named)) return with_rivals(last_, "the last column");
    if (usual_name && named.size() > 1) {
      const Columns two_valued = where(named, [&](std::size_t j) { return has_two_values(j); });
      if (two_valued.size() != 1) refuse_among(named);
      named = two_valued;
    }
    return named.size() == 1 ? with_rivals(named[0], "for its name") : by_values();
  }

 private:
  bool has_two_values(std::size_t j) const {
    const std::size_t most_spellings = grid_.parsers[j].words.empty() ? 2 : 16;
    const Classes classes = classes_of(grid_, j, most_spellings);
    return classes.size() == 2 || (classes.size() <= most_spellings && by_meaning(classes).size() == 2);
  }

  // Two values, but for a few stray codes; or one and blanks, under a telling name or last.
  bool has_about_two_values(std::size_t j) const {
    if (has_two_values(j) || (standing(j) > 0 && is_ticked(grid_, j))) return true;
    const Classes classes = classes_of(grid_, j, 6);
    if (classes.size() < 3 || classes.size() > 6) return false;
    std::size_t strays = 0;
    for (const Class& one : std::span(classes).subspan(2)) strays += one.count;
    return strays <= std::max<std::size_t>(grid_.rows() / 200, 1) && 4 * strays <= classes[1].count;
  }

  bool is_balanced(std::size_t j) const {
    const Classes classes = classes_of(grid_, j, 2);
    return classes.size() == 2 && 3 * classes[1].count > 2 * classes[0].count;
  }

  bool has_classes(std::size_t j) const {
    const Classes classes = classes_of(grid_, j, limits::words);
    const bool repeat = 2 * classes.size() <= grid_.rows() || !grid_.parsers[j].words.empty();
    const bool mostly_zero = are_counts(classes) && 2 * classes[0].count > grid_.rows();
    return classes.size() > 1 && repeat && (classes.size() <= few_classes || mostly_zero);
  }

  bool holds_positive(std::size_t j) const {
    if (positive_.empty()) return true;
    const Classes classes = classes_of(grid_, j, limits::words);
    return std::ranges::all_of(positive_, [&](const std::string& value) {
      const auto meets = [&](const Class& one) {
        const std::optional<double> number = number_of(grid_, one);
        return number && satisfies(*number, value).value_or(false);
      };
      return find_class(classes, value) != nullptr || std::ranges::any_of(classes, meets);
    });
  }

  // As Weka has it, and where --positive points there. A column with a label's name stays ahead of one with many
  // values; only "class", which is often a feature, also yields to one with two.
  bool last_comes_first(const Columns& named) const {
    const bool arff = grid_.header.format == "ARFF" && grid_.header.columns[last_].type == ColumnType::category;
    if ((positive_.empty() && !arff) || !holds_positive(last_)) return false;
    const bool two = has_two_values(last_);
    if (!two && !std::ranges::any_of(positive_, is_comparison) && !has_classes(last_)) return false;
    return std::ranges::none_of(named, [&](std::size_t j) {
      const bool yields = two && (!has_two_values(j) || among(grid_.name(j), {"class"}));
      return j != last_ && holds_positive(j) && !yields;
    });
  }

  // By its name, or else as the last column or the first. None where the rule for two classes is to choose.
  std::optional<Target> among_many_classes(Columns named) const {
    const auto has_many = [&](std::size_t j) { return has_classes(j) && !has_two_values(j); };
    const std::size_t first = columns_.front();
    if (named.size() > 1) named = where(named, has_many);
    if (named.size() > 1) refuse_among(named);
    Columns likely = where(plausible(1), has_many);
    if (first != last_ && has_many(first) && standing(first) == 0) {
      // A column of words is a likelier label than one of numbers, and more classes than two are expected.
      const bool only_words = !grid_.parsers[first].words.empty() && grid_.parsers[last_].words.empty();
      if (likely.empty() || only_words) likely.push_back(first);
    }
    if (named.empty() && likely.empty()) {
      likely = where(columns_, has_many);
      if (likely.empty() || std::ranges::any_of(columns_, [&](std::size_t j) { return has_two_values(j); })) return {};
      if (likely.size() > 1) refuse_among(likely);
    }
    const std::size_t chosen = named.empty() ? likely[0] : named[0];
    Columns rivals = likely;
    for (const std::size_t j : plausible(1))
      if (standing(j) > standing(chosen) && !has_many(j)) rivals.push_back(j);
    std::erase(rivals, chosen);
    const auto stands_lower = [&](std::size_t j) { return standing(j) < standing(chosen); };
    if (standing(chosen) >= 2 && std::ranges::all_of(rivals, stands_lower)) rivals.clear();
    std::ranges::stable_partition(rivals, [&](std::size_t j) { return j == first; });
    if (rivals.empty() && standing(chosen) > 0) return Target{chosen};
    const bool doubtful = !rivals.empty();
    return Target{chosen, standing(chosen) >= 2 ? "for its name" : "for its classes", std::move(rivals), doubtful};
  }

  Target by_values() const {
    const Columns two_valued = where(columns_, [&](std::size_t j) { return has_two_values(j); });
    const Columns fitting = where(two_valued, [&](std::size_t j) { return holds_positive(j); });
    const bool last_fits = fitting.empty() ? !positive_.empty() && holds_positive(last_) : fitting.back() == last_;
    if (last_fits) return with_rivals(last_, "the last column");
    if (fitting.size() == 1) {
      const Columns nearly =
          where(columns_, [&](std::size_t j) { return has_about_two_values(j) && holds_positive(j); });
      if (nearly.size() > 1) refuse_among(nearly);
      return with_rivals(fitting[0], "the only column with two values");
    }
    if (two_valued.size() > 1) refuse_among(two_valued);
    // No column will do. Where one looks like classes, saying what is wrong with them helps most.
    if (two_valued.size() == 1) return with_rivals(two_valued[0], "");
    if (has_classes(last_) || classes_of(grid_, last_, 1).size() == 1) return with_rivals(last_, "");
    throw core::Refusal(
        "{}: no column has a label's usual name or two values. Name the label's column with --target, and one of its "
        "classes with --positive.{}",
        grid_.source, offer_rivals(grid_, plausible(1)));
  }

  // How much a column's name and place speak for it.
  int standing(std::size_t j) const {
    const std::string& name = grid_.name(j);
    const int place = j == last_ ? 1 : 0;
    if (is_label_name(name) && !among(name, {"class"})) return 4 + place;
    return suggests_outcome(name) ? 2 + place : place;
  }

  // The columns of at least this standing that could hold a label, the likeliest first.
  Columns plausible(int lowest) const {
    Columns found = where(
        columns_, [&](std::size_t j) { return standing(j) >= lowest && (has_about_two_values(j) || has_classes(j)); });
    std::ranges::stable_sort(found, std::greater(), [&](std::size_t j) { return standing(j); });
    return found;
  }

  Target with_rivals(std::size_t chosen, std::string reason) const {
    // People bring rare classes, so a balanced column counts for its name alone.
    const bool weak = standing(chosen) < 2 && is_balanced(chosen);
    const bool usable = has_two_values(chosen) || !positive_.empty();
    Columns rivals = plausible(usable ? std::max(standing(chosen), 1) : 1);
    std::erase(rivals, chosen);
    const std::size_t first = columns_.front();
    if (weak && standing(first) == 0 && has_two_values(first) && !is_balanced(first)) rivals.push_back(first);
    if (rivals.empty()) return {chosen, standing(chosen) > 0 ? "" : std::move(reason)};
    // A few classes under a name such as smoking_status are too common among features to stop for.
    const bool doubtful = weak || standing(chosen) == 0 || std::ranges::any_of(rivals, [&](std::size_t j) {
                            return has_about_two_values(j) || are_counts(classes_of(grid_, j, limits::words));
                          });
    return {chosen, std::move(reason), std::move(rivals), doubtful};
  }

  [[noreturn]] void refuse_among(const Columns& columns) const {
    Columns ordered = plausible(1);
    for (const std::size_t j : columns)
      if (std::ranges::count(ordered, j) == 0) ordered.push_back(j);
    throw core::Refusal("{}: the label could be any of {}. Name it, as with --target {}.", grid_.source,
                        listed(grid_.names(ordered)), grid_.argument(ordered[0]));
  }

  const Grid& grid_;
  const Names& positive_;
  bool keeps_classes_;
  Columns columns_;  // that hold anything and have no other use
  std::size_t last_ = 0;
};

}  // namespace

// Features have such names too, so they make a rival and never decide.
bool suggests_outcome(std::string_view name) {
  return std::ranges::any_of(words_of(name), [](const std::string& word) {
    for (const char* stem : {"churn", "fraud", "default", "fail", "defect", "bug", "anomal", "attrit", "surviv",
                             "readmi", "bankrupt", "delinq"})
      if (word.starts_with(stem)) return true;
    return is_label_name(word) || among(word, {"y", "status", "result", "response", "diagnosis", "died", "death",
                                               "exited", "spam", "outlier", "bad"});
  });
}

Target find_target(const Grid& grid, const Options& options) {
  if (grid.target) return {*grid.target};
  const Columns outputs = where(grid.header.outputs, [&](std::size_t j) { return grid.roles[j] == Role::free; });
  if (outputs.size() > 1)
    throw core::Refusal("{}: several outputs are declared: {}. Choose the label with --target.", grid.source,
                        listed(grid.names(outputs)));
  return outputs.empty() ? Choice(grid, options).choose() : Target{outputs[0]};
}

std::string offer_rivals(const Grid& grid, const Columns& rivals) {
  if (rivals.empty()) return "";
  return fmt::format(" {}{} could also be the label: if so, give --target {}.", rivals.size() > 1 ? "Any of " : "",
                     listed(grid.names(rivals)), grid.argument(rivals[0]));
}

}  // namespace skewbench::data
