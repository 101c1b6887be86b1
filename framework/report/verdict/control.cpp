// The verdict of a study that is about one method, sampler or classifier.
#include "report/sections/sections.hpp"
#include "report/verdict/verdict.hpp"

namespace skewbench::report {
namespace {

// By mean rank, among the method and the rivals that it is tested against.
std::size_t place_among_rivals(const Analysis& study, const ControlTests& tests) {
  Indices field = mapped(tests.pairs, &Pair::b);
  field.push_back(tests.method);
  const std::vector<double> ranks = study.judge().mean_ranks(field);
  return 1 + std::ranges::count_if(ranks, [&](double rank) { return rank < ranks.back(); });
}

// "mine+svm (mean 0.861, ranked 2 among itself and its 2 rivals) is significantly better than svm, and ...".
std::string entrant_clause(const Analysis& study, const ControlTests& tests) {
  const std::string subject =
      fmt::format("{} (mean {}, ranked {} among itself and its {})", study.method_name(tests.method),
                  number(study.judge().mean(tests.method), decimals_of(study, study.lead)),
                  place_among_rivals(study, tests), core::counted(tests.pairs.size(), "rival"));
  if (tests.testable) return subject + ' ' + standing_clause(study, ControlTally({&tests, 1}));
  const auto leads = std::ranges::count_if(tests.pairs, [](const Pair& pair) { return stats::rounded(pair.lead) > 0; });
  return fmt::format("{} has a better mean than {} of them", subject, leads);
}

std::string claim(const Analysis& study, const ControlTally& all, bool tested) {
  const std::string name = control_name(study);
  const std::size_t leads = all.ahead_of.size();
  if (!tested) return fmt::format("Gather more results before you claim a lead for {}.", name);
  if (leads == 0) return fmt::format("Claim no lead for {} from this study.", name);
  if (leads == all.comparisons) return fmt::format("You can claim that {} beats its rivals in this study.", name);
  return fmt::format("Claim a lead for {} over only some of its rivals.", name);
}

std::string chances_sentence(const Analysis& study, const ControlTally& all) {
  const Indices& datasets = study.pool().datasets;
  return fmt::format(
      "With no correction for the number of comparisons, and counting a difference within {} as equal, {} is at least "
      "95% sure that {} is better in {} of {}, equal in {} "
      "and worse in {}.",
      study.outline.rope, datasets.size() == 1 && study.held_out(datasets[0]) ? "the bootstrap" : "a Bayesian test",
      control_name(study), all.surely_better, core::counted(all.comparisons, "comparison"), all.surely_equal,
      all.surely_worse);
}

Sentence control_opening(const Analysis& study) {
  constexpr const char* like_with_like[]{"", "Each comparison is between methods with the same classifier.",
                                         "Each comparison is between methods with the same sampler."};
  const std::vector<ControlTests>& controls = study.leading().controls;
  const ControlTally all(controls);
  const bool tested = std::ranges::any_of(controls, &ControlTests::testable);
  const std::string result = fmt::format("On {}, by {}, {}{}.", scope_name(study), lead_phrase(study),
                                         controls.size() > 1 ? tally_clause(study) : entrant_clause(study, controls[0]),
                                         only_if(tested, " (" + control_test_name(study) + ')'));
  return {.text = prose({result, like_with_like[static_cast<int>(find_control(study.outline).kind)],
                         control_untestable(study), only_if(tested, chances_sentence(study, all))}),
          .action = claim(study, all, tested)};
}

}  // namespace

std::string tally_clause(const Analysis& study) {
  const std::vector<ControlTests>& controls = study.leading().controls;
  const ControlTally all(controls);
  const std::string comparisons = core::counted(all.comparisons, "comparison");
  if (std::ranges::any_of(controls, &ControlTests::testable))
    return fmt::format("{} is significantly better in {} of its {}, and significantly worse in {}", control_name(study),
                       all.ahead_of.size(), comparisons, all.behind.size());
  std::size_t leads = 0;
  for (const ControlTests& tests : controls)
    leads += std::ranges::count_if(tests.pairs, [](const Pair& pair) { return stats::rounded(pair.lead) > 0; });
  return fmt::format("{} has the better mean in {} of its {}", control_name(study), leads, comparisons);
}

std::string overall_sentences(const Analysis& study) {
  const Indices& order = study.ranking().order;
  const auto merit = [judge = study.judge()](std::size_t method) { return judge.mean_merit(method); };
  const std::size_t best_mean = std::ranges::max(order, {}, merit);
  return fmt::format("Of all {} methods, {}.", order.size(), winner_clause(study)) +
         only_if(best_mean != order[0],
                 " The means and the ranks disagree: " + study.method_name(best_mean) + " has the best mean.");
}

std::vector<Sentence> control_sentences(const Analysis& study) {
  const Ranking& ranking = study.ranking();
  std::vector<ControlTests> entrants = study.leading().controls;
  std::ranges::stable_sort(entrants, {}, [&](const ControlTests& one) { return ranking.place(one.method); });
  std::vector<Sentence> all{control_opening(study)};
  constexpr std::size_t most_sentences = 4;
  if (entrants.size() > 1)
    for (const ControlTests& one : std::span(entrants).first(std::min(entrants.size(), most_sentences)))
      all.push_back({entrant_clause(study, one) + '.'});
  if (ranking.place(entrants[0].method) > 1) all.push_back({overall_sentences(study)});
  return all;
}

}  // namespace skewbench::report
