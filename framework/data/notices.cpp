// What looks wrong in a table that could be read.
#include <array>
#include <unordered_map>

#include "core/error.hpp"
#include "core/text.hpp"
#include "data/grid.hpp"

namespace skewbench::data {
namespace {

using namespace formats;
using Counts = std::array<double, 2>;  // by label

// One column, by label.
struct Summary {
  Counts count{};
  Counts sum{};
  Counts lowest{HUGE_VAL, HUGE_VAL};
  Counts highest{-HUGE_VAL, -HUGE_VAL};
  Counts above{};  // the midpoint of the two classes' means, or in a level where most are positive
  std::vector<Counts> levels;
};

std::vector<Summary> summarize(const core::Dataset& dataset) {
  std::vector<Summary> all(dataset.columns.size());
  const auto each_value = [&](const auto& visit) {
    for (std::size_t row = 0; row < dataset.rows(); ++row)
      for (std::size_t j = 0; j < all.size(); ++j)
        if (const double value = dataset.row(row)[j]; is_number(value)) visit(j, dataset.labels[row], value);
  };
  for (std::size_t j = 0; j < all.size(); ++j) all[j].levels.resize(dataset.columns[j].levels.size());
  each_value([&](std::size_t j, int label, double value) {
    ++all[j].count[label];
    all[j].sum[label] += value;
    all[j].lowest[label] = std::min(all[j].lowest[label], value);
    all[j].highest[label] = std::max(all[j].highest[label], value);
    if (!all[j].levels.empty()) ++all[j].levels[static_cast<std::size_t>(value)][label];
  });
  std::vector<double> midpoints(all.size());
  std::ranges::transform(all, midpoints.begin(), [](const Summary& one) {
    return (one.sum[0] / one.count[0] + one.sum[1] / one.count[1]) / 2;
  });
  each_value([&](std::size_t j, int label, double value) {
    const Counts* level = all[j].levels.empty() ? nullptr : &all[j].levels[static_cast<std::size_t>(value)];
    all[j].above[label] += static_cast<double>(level != nullptr ? (*level)[1] > (*level)[0] : value > midpoints[j]);
  });
  return all;
}

// A property that sorts each class this well is more often a copy of the label than a measurement.
bool tells(const Counts& having, const Counts& sizes) {
  constexpr double telling = 0.98;
  const auto [low, high] = std::minmax({having[0] / sizes[0], having[1] / sizes[1]});
  return sizes[1] >= 5 && high >= telling && low <= std::min(1 - telling, 0.1 * sizes[1] / sizes[0]) + 1e-9;
}

bool gives_label_away(const Summary& column, const Counts& sizes) {
  const bool apart = column.highest[0] < column.lowest[1] || column.highest[1] < column.lowest[0];
  return tells(column.count, sizes) || tells(column.above, sizes) ||
         (apart && column.levels.empty() && std::ranges::min(column.count) >= 5);
}

void note_alike_levels(const core::Column& column, core::Findings& findings) {
  std::unordered_map<std::string, std::string_view> seen;
  for (const std::string& level : column.levels) {
    const auto [first, is_new] = seen.try_emplace(folded(level), level);
    if (is_new) continue;
    findings.push_back(
        {"spelling",
         fmt::format("In column {}, {} and {} count as different categories. If they are one, spell them alike.",
                     shown(column.name), shown(first->second), shown(level))});
    return;
  }
}

}  // namespace

void add_notices(Loaded& loaded, const std::string& source) {
  core::Dataset& dataset = loaded.dataset;
  const Counts sizes{static_cast<double>(dataset.rows() - dataset.positives()),
                     static_cast<double>(dataset.positives())};
  const auto say = [&](std::string notice) { dataset.findings.push_back({"columns", std::move(notice)}); };
  std::vector<std::string> constant, incomplete, categories, encoded, with_gaps, leaks;
  std::size_t missing = 0;
  const std::vector<Summary> summaries = summarize(dataset);
  std::vector<bool> told(summaries.size());
  std::vector<std::array<double, 2>> ranges;
  for (std::size_t j = 0; j < summaries.size(); ++j) {
    const Summary& summary = summaries[j];
    const auto& [name, levels, one_hot] = dataset.columns[j];
    note_alike_levels(dataset.columns[j], dataset.findings);
    ranges.push_back({std::ranges::min(summary.lowest), std::ranges::max(summary.highest)});
    if (loaded.origin.readings[j].gap_level) with_gaps.push_back(name);
    missing += dataset.rows() - static_cast<std::size_t>(summary.count[0] + summary.count[1]);
    if (ranges[j][0] >= ranges[j][1]) constant.push_back(name);
    if (summary.count != sizes) incomplete.push_back(name);
    if (!levels.empty()) (dataset.columns[j].target_encoded() ? encoded : categories).push_back(name);
    if (!gives_label_away(summary, sizes)) continue;
    told[j] = true;
    if (levels.size() < 8 || !dataset.groups.empty())
      leaks.push_back(name);
    else
      loaded.warn("dependent", shared_label_warning(name));
  }
  if (constant.size() == dataset.columns.size())
    throw core::Refusal("{}: every feature is constant, so there is nothing to learn from. Add columns that vary.",
                        source);
  note_codes(dataset, ranges);
  if (!constant.empty()) say(fmt::format("Constant, and so of no use: {}.", listed(constant)));
  if (missing > 0)
    say(fmt::format("{} in {}; each is filled in from the training rows.", core::counted(missing, "missing value"),
                    listed(incomplete)));
  if (!categories.empty()) say(fmt::format("Categorical, with one indicator for each value: {}.", listed(categories)));
  if (!encoded.empty())
    say(fmt::format("Categorical with more than {} values, and so target-encoded: {}. --one-hot keeps the indicators.",
                    core::most_indicators, listed(encoded)));
  if (!with_gaps.empty()) say(fmt::format("A missing value is a category of its own in {}.", listed(with_gaps)));
  if (!leaks.empty())
    loaded.warn("leak", fmt::format("{} {} gives the label away: alone, it separates the classes. If it is not known "
                                    "before the label is, leave "
                                    "it out with --drop.",
                                    leaks.size() == 1 ? "Column" : "Each of", listed(leaks)));
  warn_of_flags(loaded, told);
  warn_of_ids(loaded, told, warn_of_oversampling(loaded));
}

}  // namespace skewbench::data
