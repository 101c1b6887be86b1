// What a user should know of the features: which are constant, have gaps, or are categories.
#include <array>
#include <unordered_map>

#include "core/error.hpp"
#include "core/text.hpp"
#include "data/grid.hpp"

namespace skewbench::data {
namespace {

using namespace formats;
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
  const auto say = [&](std::string notice) { dataset.findings.push_back({"columns", std::move(notice)}); };
  std::vector<std::array<double, 2>> ranges(dataset.columns.size(), {HUGE_VAL, -HUGE_VAL});
  std::vector<std::size_t> gaps(ranges.size());
  for (std::size_t row = 0; row < dataset.rows(); ++row) {
    for (std::size_t j = 0; j < ranges.size(); ++j) {
      const double value = dataset.row(row)[j];
      ranges[j] = {std::min(ranges[j][0], value), std::max(ranges[j][1], value)};
      gaps[j] += is_number(value) ? 0 : 1;
    }
  }
  const std::size_t missing = std::reduce(gaps.begin(), gaps.end());
  std::vector<std::string> constant, incomplete, categories, encoded, with_gaps;
  for (std::size_t j = 0; j < ranges.size(); ++j) {
    const core::Column& column = dataset.columns[j];
    note_alike_levels(column, dataset.findings);
    if (loaded.origin.readings[j].gap_level) with_gaps.push_back(column.name);
    if (ranges[j][0] >= ranges[j][1]) constant.push_back(column.name);
    if (gaps[j] > 0) incomplete.push_back(column.name);
    if (column.categorical()) (column.target_encoded() ? encoded : categories).push_back(column.name);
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
}

}  // namespace skewbench::data
