#include <array>

#include "analysis/verdict/parts.hpp"

namespace skewbench::analysis {
namespace {

void place_best(const Analysis& study, Verdict& verdict) {
  const Ranking& ranking = study.ranking();
  const Indices others(ranking.order.begin() + 1, ranking.order.end());
  verdict.best = ranking.order[0];
  verdict.tied = where(others, [&](std::size_t method) { return ranking.place(method) == 1; });
  const std::vector<Pair>& pairs = study.leading().pairs();
  if (pairs.empty() || ranking.too_few()) return;
  verdict.standing.emplace();
  for (const std::size_t method : others)
    if (const std::optional<Pair> pair = find_pair(pairs, ranking.order[0], method)) verdict.standing->add(*pair);
}

// A study of many data sets, or of a control on several, is about its methods, and no one wants a model from it.
std::vector<Suggestion> suggest_models(const Analysis& study, std::size_t best) {
  const std::size_t datasets = study.outline.datasets.size();
  if (datasets > (study.outline.control.empty() ? 3 : 1)) return {};
  std::vector<Suggestion> all;
  for (const std::size_t dataset : study.datasets())
    if (const Indices& first = study.leading().within[dataset].best;
        !first.empty() && test_chance(study, {dataset}).beaten())
      all.push_back({dataset, first[0]});
  if (datasets > 1) return all;

  all = {{0, best}};
  for (const Gains& gains : study.leading().gains) {
    if (!contains(gains.family.sampled, best) || study.method_info(best).classifier.resamples) continue;
    const ResamplingAnswer answer = judge_sampler(study, gains, best);
    if (answer.kind <= ResamplingAnswer::Kind::slight_lead) all.push_back({0, answer.pair.b, true});
  }
  return all;
}

// That of the verdict, or else of the tuning, or else the first that is reported.
std::optional<stats::Metric> find_budget(const Analysis& study) {
  std::vector<stats::Metric> all{study.metrics[study.lead], study.tuning_metric()};
  all.insert(all.end(), study.metrics.begin(), study.metrics.end());
  std::erase_if(all, [](stats::Metric metric) { return stats::budget(metric) == stats::Budget::none; });
  return all.empty() ? std::nullopt : std::optional(all[0]);
}

std::vector<Warning> find_warnings(const Analysis& study) {
  std::vector<Warning> all;
  for (const std::size_t dataset : study.datasets())
    for (const core::Finding& finding : study.dataset_info(dataset).findings)
      if (finding.level != core::Level::notice) all.push_back({dataset, finding});
  constexpr std::array<std::string_view, 5> gravest{"leak", "resampled", "label", "dependent", "shift"};
  std::ranges::stable_sort(all, {}, [&](const Warning& warning) { return place_of(gravest, warning.finding.code); });
  return all;
}

}  // namespace

ChanceTest test_chance(const Analysis& study, const Indices& datasets) {
  ChanceTest test;
  std::vector<double> each;
  double highest = -1;
  for (const std::size_t dataset : datasets) {
    for (const std::size_t method : study.complete_on(dataset)) {
      const Outcome& outcome = study.outcomes[dataset][method];
      each.push_back(outcome.chance_p);
      if (outcome.auc > highest) test = {1, dataset, method};
      highest = std::max(highest, outcome.auc);
    }
  }
  test.p = stats::simes(each);
  return test;
}

Verdict decide(const Analysis& study) {
  Verdict verdict{.metric = study.metrics[study.lead]};
  verdict.warnings = find_warnings(study);
  if (!study.ranking().order.empty()) verdict.chance = test_chance(study, study.datasets());
  const bool has_best = verdict.chance && verdict.chance->beaten();
  verdict.cautions = find_cautions(study, has_best);
  if (!has_best) return verdict;
  place_best(study, verdict);
  verdict.resampling = judge_resampling(study);
  verdict.ensemble = judge_ensembles(study);
  verdict.inflation = find_inflation(study);
  verdict.budget = find_budget(study);
  // A threshold at which the model finds next to nothing is not worth keeping.
  const bool finds_few = std::ranges::count(verdict.cautions, Caution::Kind::few_found, &Caution::kind) > 0;
  const bool judged_at_threshold =
      !verdict.budget && !finds_few && stats::input(verdict.metric) == stats::Input::counts;
  for (Suggestion suggestion : suggest_models(study, *verdict.best)) {
    const core::Part& classifier = study.method_info(suggestion.method).classifier;
    suggestion.fixed_threshold = judged_at_threshold && correction(classifier).threshold == Correction::Threshold::none;
    if (classifier.saves) verdict.suggestions.push_back(suggestion);
  }
  return verdict;
}

}  // namespace skewbench::analysis
