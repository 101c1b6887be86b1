// A label of more than two classes, written again in other codes. No class stands out from the rest there, since each
// of the others has its own value too.
#include "data/audit/leaks/subject.hpp"

namespace skewbench::data::audit {

core::Findings find_recoded_labels(const Excerpt& excerpt) {
  constexpr std::size_t most_codes_of_class = 2;
  constexpr double least_share_told = 0.9;  // of the rows outside the largest class
  const core::Dataset& dataset = *excerpt.dataset;
  const std::size_t classes = dataset.class_count();
  std::vector<std::size_t> sizes(classes);
  for (const std::uint32_t row : excerpt.rows) ++sizes[dataset.labels[row]];
  const auto others = static_cast<double>(excerpt.size() - std::ranges::max(sizes));
  core::Findings findings;
  if (others < 2 * fewest_rare_rows) return findings;

  for (std::size_t j = 0; j < dataset.columns.size(); ++j) {
    const Ranked ranked_now = j < excerpt.columns.size() ? Ranked() : excerpt.rank(feature_values(dataset, j));
    const Ranked& ranked = j < excerpt.columns.size() ? excerpt.columns[j] : ranked_now;
    if (ranked.values.size() > std::min(most_codes_of_class * classes, excerpt.size() / 3)) continue;
    std::vector<core::Rows> counts(ranked.counts.size(), core::Rows(classes));
    for (std::size_t i = 0; i < excerpt.size(); ++i) ++counts[ranked.codes[i]][dataset.labels[excerpt.rows[i]]];
    std::size_t told = 0;
    for (const core::Rows& of_code : counts) told += std::ranges::max(of_code);
    if (static_cast<double>(excerpt.size() - told) <= (1 - least_share_told) * others)
      findings.push_back(leak({dataset.columns[j].name},
                              fmt::format("its value tells the class in {} of {} rows", told, excerpt.size())));
  }
  return findings;
}

}  // namespace skewbench::data::audit
