// The verdict of a study that is about one method, sampler or classifier.
#include "report/sections/sections.hpp"
#include "report/verdict/verdict.hpp"

namespace skewbench::report {
namespace {

// "mine+svm (0.861, ranked 3 of 45) is ahead of svm, and is behind pdfos+svm".
std::string entrant_clause(const Analysis& study, const ControlTests& tests) {
  const Ranking& ranking = study.ranking();
  const std::string subject = fmt::format("{} ({}, ranked {} of {})", study.method_name(tests.method),
                                          number(study.judge().mean(tests.method), decimals_of(study, study.lead)),
                                          ranking.place(tests.method), ranking.order.size());
  if (tests.testable) return subject + ' ' + standing_clause(study, ControlTally({&tests, 1}));
  const auto leads = std::ranges::count_if(tests.pairs, [](const Pair& pair) { return stats::rounded(pair.lead) > 0; });
  return fmt::format("{} has a better mean than {} of its {}", subject, leads,
                     core::counted(tests.pairs.size(), "rival"));
}

std::string all_entrants_clause(const Analysis& study, const ControlTally& all, bool tested) {
  constexpr const char* by_kind[]{"", ", each within one classifier", ", each after the same sampler"};
  return fmt::format("{} meets its rivals in {}{}", control_name(study), core::counted(all.comparisons, "comparison"),
                     by_kind[static_cast<int>(find_control(study.outline).kind)]) +
         only_if(tested, fmt::format(". It is ahead in {}, is behind in {}, and cannot be told from its rival in {}",
                                     all.ahead_of.size(), all.behind.size(), all.level_with.size()));
}

std::string control_opening(const Analysis& study) {
  const std::vector<ControlTests>& controls = study.leading().controls;
  const ControlTally all(controls);
  const bool tested = std::ranges::any_of(controls, &ControlTests::testable);
  const std::string standing =
      controls.size() > 1 ? all_entrants_clause(study, all, tested) : entrant_clause(study, controls[0]);
  const std::string chances = fmt::format(
      "Where a difference within {} counts as none, a chance of at least 95% says that it is better in {} of {}, equal "
      "in {} and worse in {}.",
      study.outline.rope, all.surely_better, core::counted(all.comparisons, "comparison"), all.surely_equal,
      all.surely_worse);
  return prose({fmt::format("On {}, by {}, {}{}.", scope_name(study), lead_phrase(study), standing,
                            only_if(tested, " (" + control_test_name(study) + ')')),
                control_untestable(study), only_if(!controls[0].chances.empty(), chances)});
}

}  // namespace

std::vector<Sentence> control_sentences(const Analysis& study) {
  const Ranking& ranking = study.ranking();
  std::vector<ControlTests> entrants = study.leading().controls;
  std::ranges::stable_sort(entrants, {}, [&](const ControlTests& one) { return ranking.place(one.method); });
  std::vector<Sentence> all{{control_opening(study)}};
  constexpr std::size_t most_sentences = 4;
  if (entrants.size() > 1)
    for (const ControlTests& one : std::span(entrants).first(std::min(entrants.size(), most_sentences)))
      all.push_back({entrant_clause(study, one) + '.'});
  if (ranking.place(entrants[0].method) > 1)
    all.push_back({fmt::format("The first rank goes to {}, with a mean of {}.", study.method_name(ranking.order[0]),
                               number(ranking.means[0], decimals_of(study, study.lead)))});
  return all;
}

}  // namespace skewbench::report
