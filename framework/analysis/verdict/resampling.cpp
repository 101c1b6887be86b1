// Whether resampling adds anything to what class weights or a threshold give, and what it does to probabilities.
#include "analysis/verdict/parts.hpp"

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
  const auto against = [&](const std::vector<Pair>& pairs) {
    const Pair& pair = pairs[place_of(gains.family.sampled, method)];
    return ResamplingAnswer{weigh(study, gains, pair), &gains, pair};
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
  if (inside.empty() || without.empty()) return std::nullopt;
  const Pair untested{
      .a = inside[0], .b = without[0], .lead = stats::mean(study.judge().leads({inside[0], without[0]}))};
  return find_pair(study.leading().pairs(), inside[0], without[0]).value_or(untested);
}

Indices methods_with_probabilities(const Analysis& study) {
  return where(study.pool().methods, [&](std::size_t method) {
    return std::ranges::all_of(study.pool().datasets,
                               [&](std::size_t one) { return study.outcomes[one][method].reliability.has_value(); });
  });
}

MeanReliability mean_reliability(const Analysis& study, std::size_t method) {
  const auto each = mapped(study.pool().datasets, [&](auto one) { return *study.outcomes[one][method].reliability; });
  const auto overall = mapped(each, &Reliability::overall);
  const auto lines = mapped(each, &Reliability::line);
  return {stats::mean(mapped(overall, &Reliability::Bin::predicted)),
          stats::mean(mapped(overall, &Reliability::Bin::observed)),
          {stats::median(mapped(lines, &stats::CalibrationLine::intercept)),
           stats::median(mapped(lines, &stats::CalibrationLine::slope))}};
}

std::optional<ProbabilityAnswer> judge_probabilities(const Analysis& study) {
  using enum ProbabilityAnswer::Kind;
  Indices resampled;
  Indices plain;
  for (const std::size_t method : methods_with_probabilities(study)) {
    const core::MethodInfo& info = study.method_info(method);
    if (resamples(info) && !idle(study, method)) resampled.push_back(method);
    if (!resamples(info) && !correction(info.classifier).weights) plain.push_back(method);
  }
  if (resampled.empty()) return std::nullopt;
  const auto error = [&](std::size_t method) {
    const MeanReliability mean = mean_reliability(study, method);
    return std::abs(mean.predicted - mean.observed);
  };
  const std::size_t furthest = std::ranges::max(resampled, {}, error);
  const MeanReliability mean = mean_reliability(study, furthest);
  const double rarer_share = std::min(mean.observed, 1 - mean.observed);
  if (error(furthest) <= rarer_share / 4) return ProbabilityAnswer{right, furthest, std::nullopt};

  // Where a calibrated or a plain classifier is as far off, the cause is something else, such as drift.
  const auto nearest = plain.empty() ? std::nullopt : std::optional(std::ranges::min(plain, {}, error));
  if (study.outcomes[study.pool().datasets[0]][furthest].calibrated ||
      (nearest && error(*nearest) >= error(furthest) / 2))
    return ProbabilityAnswer{off_without_resampling_too, furthest, nearest};
  return ProbabilityAnswer{mean.predicted > mean.observed ? inflated : deflated, furthest, nearest};
}

}  // namespace skewbench::analysis
