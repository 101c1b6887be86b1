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

void summarize_features(const Grid& grid, const std::vector<Range>& ranges, Loaded& loaded) {
  core::Findings& findings = loaded.dataset.findings;
  std::size_t missing = 0;
  Names constant, incomplete, categories, encoded;
  for (std::size_t k = 0; k < ranges.size(); ++k) {
    const FeatureSpec& feature = loaded.origin.spec.features[k];
    note_alike_levels(feature, findings);
    missing += ranges[k].missing;
    if (ranges[k].lowest >= ranges[k].highest) constant.push_back(feature.name);
    if (ranges[k].missing > 0) incomplete.push_back(feature.name);
    if (feature.categorical()) (feature.target_encoded() ? encoded : categories).push_back(feature.name);
  }
  if (constant.size() == ranges.size())
    throw core::Refusal("{}: every feature is constant, so there is nothing to learn from. Add columns that vary.",
                        grid.source);
  if (!constant.empty()) note(findings, "constant", constant, "Constant, and so of no use: {}.", listed(constant));
  if (missing > 0)
    note(findings, "missing", incomplete, "{} in {}; each is filled in from the training rows{}.",
         core::counted(missing, "missing value"), listed(incomplete),
         loaded.dataset.fill_gaps ? "" : ", and a method learns that it was missing");
  if (!categories.empty())
    note(findings, "categories", categories, "Categorical, with one 0/1 column for each value: {}.",
         listed(categories));
  if (!encoded.empty())
    note(findings, "encoded", encoded,
         "Categorical with more than {} values, and so target-encoded: {}. --one-hot gives each value a 0/1 column "
         "instead.",
         core::most_indicators, listed(encoded));
}

}  // namespace skewbench::data
