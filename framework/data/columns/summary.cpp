// What a user should know of the features.
#include "data/columns/columns.hpp"

#include <unordered_map>

#include "core/error.hpp"
#include "core/text.hpp"

namespace skewbench::data {
namespace {

using namespace formats;

void note_alike_levels(const core::Column& column, core::Findings& findings) {
  std::unordered_map<std::string, std::string_view> seen;
  for (const std::string& level : column.levels) {
    const auto [first, is_new] = seen.try_emplace(folded(level), level);
    if (is_new) continue;
    note(findings, "spelling", {column.name},
         "In column {}, {} and {} count as different categories. If they are one, spell them alike.",
         shown(column.name), shown(first->second), shown(level));
    return;
  }
}

}  // namespace

std::vector<Range> ranges_of(const core::Dataset& dataset) {
  std::vector<Range> ranges(dataset.columns.size());
  for (std::size_t row = 0; row < dataset.rows(); ++row) {
    Range* range = ranges.data();
    for (const double value : dataset.row(row)) {
      range->missing += std::isnan(value) ? 1 : 0;
      range->lowest = std::min(range->lowest, value);  // a NaN as the second argument is passed over
      range->highest = std::max(range->highest, value);
      ++range;
    }
  }
  return ranges;
}

void summarize_features(Loaded& loaded, const std::string& source) {
  core::Findings& findings = loaded.dataset.findings;
  const std::vector<Range> ranges = ranges_of(loaded.dataset);
  std::size_t missing = 0;
  Names constant, incomplete, categories, encoded, with_gaps;
  for (std::size_t k = 0; k < ranges.size(); ++k) {
    const FeatureSpec& feature = loaded.origin.spec.features[k];
    note_alike_levels(feature, findings);
    missing += ranges[k].missing;
    if (feature.gap_level) with_gaps.push_back(feature.name);
    if (ranges[k].lowest >= ranges[k].highest) constant.push_back(feature.name);
    if (ranges[k].missing > 0) incomplete.push_back(feature.name);
    if (feature.categorical()) (feature.target_encoded() ? encoded : categories).push_back(feature.name);
  }
  if (constant.size() == ranges.size())
    throw core::Refusal("{}: every feature is constant, so there is nothing to learn from. Add columns that vary.",
                        source);
  note_codes(loaded.dataset, ranges);
  if (!constant.empty()) note(findings, "constant", constant, "Constant, and so of no use: {}.", listed(constant));
  if (missing > 0)
    note(findings, "missing", incomplete, "{} in {}; each is filled in from the training rows.",
         core::counted(missing, "missing value"), listed(incomplete));
  if (!categories.empty())
    note(findings, "categories", categories, "Categorical, with one indicator for each value: {}.", listed(categories));
  if (!encoded.empty())
    note(findings, "categories", encoded,
         "Categorical with more than {} values, and so target-encoded: {}. --one-hot keeps the indicators.",
         core::most_indicators, listed(encoded));
  if (!with_gaps.empty())
    note(findings, "missing", with_gaps, "A missing value is a category of its own in {}.", listed(with_gaps));
}

}  // namespace skewbench::data
