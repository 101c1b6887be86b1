#include "data/diagnose.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "core/error.hpp"
#include "core/text.hpp"
#include "data/grid.hpp"
#include "data/spelling.hpp"

namespace skewbench::data {
namespace {

// A column that sorts each class this well by itself is more often a copy of the label than a measurement.
constexpr double telling = 0.98;

// One column within one class.
struct Summary {
  std::size_t count = 0;
  double sum = 0;
  double lowest = std::numeric_limits<double>::infinity();
  double highest = -std::numeric_limits<double>::infinity();
  std::size_t above = 0;  // the midpoint of the two classes' means
};
using Summaries = std::array<std::vector<Summary>, 2>;  // by label, then by column

Summaries summarize(const core::Dataset& dataset) {
  const std::size_t width = dataset.columns.size();
  Summaries all{std::vector<Summary>(width), std::vector<Summary>(width)};
  for (std::size_t row = 0; row < dataset.rows(); ++row) {
    Summary* summary = all[dataset.labels[row]].data();
    for (const double value : dataset.row(row)) {
      if (is_number(value)) {
        ++summary->count;
        summary->sum += value;
        summary->lowest = std::min(summary->lowest, value);
        summary->highest = std::max(summary->highest, value);
      }
      ++summary;
    }
  }
  std::vector<double> midpoints(width);
  for (const std::vector<Summary>& side : all)
    for (std::size_t j = 0; j < width; ++j) midpoints[j] += side[j].count > 0 ? side[j].sum / side[j].count / 2 : 0;
  for (std::size_t row = 0; row < dataset.rows(); ++row) {
    std::vector<Summary>& side = all[dataset.labels[row]];
    const std::span<const double> values = dataset.row(row);
    for (std::size_t j = 0; j < width; ++j) side[j].above += values[j] > midpoints[j] ? 1 : 0;
  }
  return all;
}

class Diagnosis {
 public:
  explicit Diagnosis(core::Dataset& dataset)
      : dataset_(dataset),
        summaries_(summarize(dataset)),
        sizes_{static_cast<double>(dataset.rows() - dataset.positives()), static_cast<double>(dataset.positives())} {}

  void report_constants(const std::string& source) {
    const auto constant = names_where([&](std::size_t j) {
      return std::min(summaries_[0][j].lowest, summaries_[1][j].lowest) >=
             std::max(summaries_[0][j].highest, summaries_[1][j].highest);
    });
    if (constant.size() == dataset_.columns.size())
      throw core::Refusal("{}: every feature is constant, so there is nothing to learn from. Add columns that vary.",
                          source);
    if (!constant.empty()) say(fmt::format("Constant, and so of no use: {}.", listed(constant)));
  }

  void report_missing() {
    std::size_t missing = 0;
    const auto columns = names_where([&](std::size_t j) {
      const std::size_t here = dataset_.rows() - summaries_[0][j].count - summaries_[1][j].count;
      missing += here;
      return here > 0;
    });
    if (missing > 0)
      say(fmt::format("{} in {}; each is filled in from the training rows.", core::counted(missing, "missing value"),
                      listed(columns)));
  }

  void report_categories() {
    const auto categories = names_where([&](std::size_t j) { return dataset_.columns[j].categorical(); });
    if (!categories.empty())
      say(fmt::format("Categorical, with one indicator for each value: {}.", listed(categories)));
    for (const core::Column& column : dataset_.columns) {
      std::map<std::string, std::string_view> seen;
      for (const std::string& level : column.levels) {
        const auto [first, is_new] = seen.try_emplace(folded(level), level);
        if (is_new) continue;
        say(fmt::format("In column {}, {} and {} count as different categories. If they are one, spell them alike.",
                        shown(column.name), shown(first->second), shown(level)));
        break;
      }
    }
  }

  void report_leaks() {
    const auto leaks = names_where([&](std::size_t j) {
      if (gaps_tell(j)) return true;
      if (!dataset_.columns[j].categorical()) return threshold_tells(j);
      if (!levels_tell(j)) return false;
      if (dataset_.columns[j].levels.size() < 8 || !dataset_.groups.empty()) return true;
      say(fmt::format(
          "Rows with the same {0} share their label. If that column names patients or other entities, give --group "
          "{1}; if it gives the label away, give --drop {1}.",
          shown(dataset_.columns[j].name), core::shell_word(dataset_.columns[j].name)));
      return false;
    });
    if (!leaks.empty())
      say(fmt::format(
          "{} {} gives the label away: alone, it separates the classes. If it is not known before the label is, leave "
          "it out with --drop.",
          leaks.size() == 1 ? "Column" : "Each of", listed(leaks)));
  }

  // A few equal rows are chance where features are coarse, so a notice takes one positive in ten.
  void report_duplicates() {
    std::vector<std::uint64_t> positives;
    positives.reserve(dataset_.positives());
    for (std::size_t row = 0; row < dataset_.rows(); ++row)
      if (dataset_.labels[row] == 1) positives.push_back(hash_cells(dataset_.row(row)));
    const std::size_t total = positives.size();
    std::ranges::sort(positives);
    positives.erase(std::unique(positives.begin(), positives.end()), positives.end());
    if (10 * (total - positives.size()) >= total)
      say(fmt::format(
          "Duplicate positives: only {} of the {} are distinct. Copies on both sides of a fold raise the scores; if "
          "the file was over-sampled, give the original.",
          positives.size(), total));
  }

 private:
  void say(std::string notice) { dataset_.notices.push_back(std::move(notice)); }

  std::vector<std::string> names_where(const std::function<bool(std::size_t)>& test) const {
    std::vector<std::string> names;
    for (std::size_t j = 0; j < dataset_.columns.size(); ++j)
      if (test(j)) names.push_back(dataset_.columns[j].name);
    return names;
  }

  // Whether a property that so many negatives and positives have tells the classes apart.
  bool tells(double negatives, double positives) const {
    const double in_negatives = negatives / sizes_[0];
    const double in_positives = positives / sizes_[1];
    return sizes_[1] >= 5 && std::max(in_negatives, in_positives) >= telling &&
           std::min(in_negatives, in_positives) <= std::min(1 - telling, 0.1 * sizes_[1] / sizes_[0]) + 1e-9;
  }

  bool gaps_tell(std::size_t j) const { return tells(summaries_[0][j].count, summaries_[1][j].count); }

  bool threshold_tells(std::size_t j) const {
    const Summary& negative = summaries_[0][j];
    const Summary& positive = summaries_[1][j];
    if (std::min(negative.count, positive.count) < 5) return false;
    return negative.highest < positive.lowest || positive.highest < negative.lowest ||
           tells(negative.above, positive.above);
  }

  bool levels_tell(std::size_t j) const {
    std::vector<std::array<double, 2>> counts(dataset_.columns[j].levels.size());
    for (std::size_t row = 0; row < dataset_.rows(); ++row)
      if (const double level = dataset_.row(row)[j]; is_number(level))
        ++counts[static_cast<std::size_t>(level)][dataset_.labels[row]];
    std::array<double, 2> in_positive_levels{};
    for (const auto& [negatives, positives] : counts) {
      if (positives <= negatives) continue;
      in_positive_levels[0] += negatives;
      in_positive_levels[1] += positives;
    }
    return tells(in_positive_levels[0], in_positive_levels[1]);
  }

  core::Dataset& dataset_;
  Summaries summaries_;
  std::array<double, 2> sizes_;  // of the classes
};

}  // namespace

void diagnose(core::Dataset& dataset, const std::string& source) {
  Diagnosis diagnosis(dataset);
  diagnosis.report_constants(source);
  diagnosis.report_missing();
  diagnosis.report_categories();
  diagnosis.report_leaks();
  diagnosis.report_duplicates();
}

}  // namespace skewbench::data
