// Whether resampling adds anything to what class weights or a threshold give, and what it does to probabilities.
#include "analysis/verdict/parts.hpp"
#include "stats/thresholds.hpp"

namespace skewbench::analysis {
namespace {

using Answer = ResamplingAnswer::Kind;

// A lead below this counts as none unless a test confirms it. The size of a loss depends on how rare the positives
// are, so for a loss it is a share of the baseline's.
constexpr double slight = 0.02;

Answer weigh(const Analysis& study, const Gains& gains, const Pair& pair) {
  if (pair.ahead()) return Answer::helps;
  if (stats::rounded(pair.lead) <= 0) return Answer::no_lead;
  if (!gains.testable) return Answer::untested;
  if (pair.significant()) return Answer::behind_by_test;
  const stats::Metric metric = study.metrics[study.lead];
  const bool loss = !stats::bounded(metric) || stats::input(metric) == stats::Input::probabilities;
  const double unit = loss ? std::abs(study.judge().mean(pair.b)) : 1;
  return pair.lead < slight * unit ? Answer::slight_lead : Answer::open;
}

// Resampling moves the threshold, which tuning does as well. So a metric that depends on the threshold shows what
// resampling adds only against a threshold that was tuned for it.
bool is_fair_baseline(const Analysis& study, std::size_t method) {
  const stats::Metric lead = study.metrics[study.lead];
  if (stats::input(lead) == stats::Input::ranking || stats::input(lead) == stats::Input::probabilities) return true;
  const stats::Metric tuned_for = stats::threshold_metric(study.tuning_metric());
  // Among more than two classes, offsets for the G-mean serve any mean of the recalls.
  const bool of_recalls = name(lead).starts_with("gmean") || name(lead) == "balanced_accuracy";
  const bool serves = study.has_more_classes() && tuned_for == stats::Metric::gmean && of_recalls;
  return correction(study.method_info(method).classifier).threshold == Correction::Threshold::tuned &&
         (tuned_for == lead || serves);
}

}  // namespace

bool idle(const Analysis& study, std::size_t method) {
  const auto unchanged = [&](std::size_t dataset) {
    return study.outcomes[dataset][method].rows_added + study.outcomes[dataset][method].rows_removed == 0;
  };
  return has_sampler(study.method_info(method)) && std::ranges::all_of(study.pool().datasets, unchanged);
}

Indices mostly_positive(const Analysis& study) {
  return where(study.pool().datasets, [&](std::size_t dataset) { return imbalance(study.dataset_info(dataset)) < 1; });
}

ResamplingAnswer judge_sampler(const Analysis& study, const Gains& gains, std::size_t method) {
  const bool fair = std::ranges::any_of(gains.family.baselines, [&](std::size_t baseline) {
    return is_fair_baseline(study, baseline) &&
           same_parameters(study.method_info(baseline).classifier, study.method_info(method).classifier);
  });
  const Answer most = fair ? Answer::helps : Answer::no_fair_baseline;
  const auto against = [&](const std::vector<Pair>& pairs) {
    const Pair& pair = pairs[place_of(gains.family.sampled, method)];
    return ResamplingAnswer{std::min(weigh(study, gains, pair), most), &gains, pair};
  };
  return std::ranges::min(mapped(gains.pairs, against), {},
                          [](const ResamplingAnswer& answer) { return std::pair(answer.kind, answer.pair.lead); });
}

std::vector<ResamplingAnswer> judge_resampling(const Analysis& study) {
  if (mostly_positive(study) == study.pool().datasets) return {};
  const auto promise = [judge = study.judge()](const ResamplingAnswer& answer) {
    return std::pair(answer.kind == Answer::helps, judge.mean_merit(answer.pair.a));
  };
  std::vector<ResamplingAnswer> all;
  for (const Gains& gains : study.leading().gains) {
    const Indices active = where(gains.family.sampled, [&](std::size_t method) { return !idle(study, method); });
    const auto answers = mapped(active, [&](std::size_t method) { return judge_sampler(study, gains, method); });
    if (!answers.empty()) all.push_back(std::ranges::max(answers, {}, promise));
  }
  return all;
}

// Both are picked on the test rows, so the p is that among all pairs.
std::optional<Pair> judge_ensembles(const Analysis& study) {
  const Indices unsampled =
      where(study.ranking().order, [&](auto one) { return !has_sampler(study.method_info(one)); });
  const Indices inside = where(unsampled, [&](auto one) { return resamples(study.method_info(one)); });
  const Indices without = where(unsampled, [&](auto one) { return !resamples(study.method_info(one)); });
  if (inside.empty() || std::ranges::none_of(without, [&](auto one) { return is_fair_baseline(study, one); }))
    return std::nullopt;
  const Pair untested{
      .a = inside[0], .b = without[0], .lead = stats::mean(study.judge().leads({inside[0], without[0]}))};
  return find_pair(study.leading().pairs(), inside[0], without[0]).value_or(untested);
}

std::optional<Inflation> find_inflation(const Analysis& study) {
  const auto excess = [&](std::size_t method) {
    const auto [predicted, observed] = study.mean_reliability(method).overall;
    return (predicted - observed) / std::min(observed, 1 - observed);
  };
  Indices resampled;
  Indices plain;
  for (const std::size_t method : study.methods_with_probabilities()) {
    const core::MethodInfo& info = study.method_info(method);
    if (resamples(info) && !idle(study, method)) resampled.push_back(method);
    if (!resamples(info) && !correction(info.classifier).weights) plain.push_back(method);
  }
  if (resampled.empty()) return std::nullopt;
  const std::size_t furthest = std::ranges::max(resampled, {}, excess);
  if (excess(furthest) <= 0.25) return std::nullopt;
  if (plain.empty()) return Inflation{furthest, std::nullopt};
  // Where a plain classifier is about as far off, the cause is something else, such as drift.
  const std::size_t nearest = std::ranges::min(plain, {}, [&](std::size_t one) { return std::abs(excess(one)); });
  if (2 * std::abs(excess(nearest)) >= excess(furthest)) return std::nullopt;
  return Inflation{furthest, nearest};
}

}  // namespace skewbench::analysis
