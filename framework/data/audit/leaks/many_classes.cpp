// What is particular to the leaks of more than two classes.
#include "data/audit/leaks/subject.hpp"

namespace skewbench::data::audit {

// The label, written again in other codes. No class stands out from the rest there, since each has its own value.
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

// Every class is another chance for an honest column to look like a leak. But gaps that were filled by class show in
// most classes, and where many columns are symptoms of one class or another, that is how the classes are told apart.
void add_class_leaks(const core::Dataset& dataset, const std::vector<Leak>& leaks, core::Findings& findings) {
  constexpr std::ptrdiff_t most_symptoms = 4;
  constexpr std::size_t rows_to_show_filling = 40;
  const std::vector<std::size_t> sizes = core::class_sizes(dataset.labels, dataset.class_count());
  const auto large = std::ranges::count_if(sizes, [](std::size_t rows) { return rows >= rows_to_show_filling; });
  const bool are_symptoms = std::ranges::count(leaks, Leak::Kind::symptom, &Leak::kind) > most_symptoms;
  const auto counts = [&](const Leak& one) {
    if (one.kind != Leak::Kind::filling) return one.kind == Leak::Kind::plain || !are_symptoms;
    const auto is_alike = [&](const Leak& other) { return other.finding.columns == one.finding.columns; };
    return 2 * std::ranges::count_if(leaks, is_alike) >= large;
  };
  for (const Leak& one : leaks) {
    const bool is_told = std::ranges::count(findings, one.finding.columns, &core::Finding::columns) > 0;
    if (!is_told && (sizes.size() == 2 || counts(one))) findings.push_back(one.finding);
  }
}

}  // namespace skewbench::data::audit
