// What is both large enough to matter and too large for chance.
#include "analysis/evaluation.hpp"
#include "stats/thresholds.hpp"

namespace skewbench::analysis {
namespace {

using Worry = Concern::Kind;

// A class or a share of fewer rows is too uncertain to act on.
constexpr double enough_rows = 10;

std::optional<Promise> promise_of(const Evaluation& evaluation) {
  if (!evaluation.seen.aim || evaluation.seen.classes.size() > 2) return std::nullopt;
  const tuning::Goal& aim = *evaluation.seen.aim;
  const double share = aim.metric.percent ? aim.metric.argument / 100 : aim.metric.argument;
  const ClassRates rates = evaluation.segments.empty() ? ClassRates() : evaluation.segments[0].rates[0];
  if (aim.recall) return Promise{Promise::Kind::recall, *aim.recall, rates.recall};
  if (budget(aim.metric) == stats::Budget::fp_rate)
    return Promise{Promise::Kind::false_alarms, share, rates.false_alarms};
  if (budget(aim.metric) == stats::Budget::top_rows)
    return Promise{Promise::Kind::rows, share, evaluation.seen.flagged};
  return std::nullopt;
}

// A threshold has an error of its own, so it may overshoot by a tenth.
bool is_broken(const Promise& promise) {
  if (promise.found.whole == 0) return false;
  const auto [low, high] = promise.found.interval();
  if (promise.kind == Promise::Kind::recall) return 1 - high > 1.1 * (1 - promise.share);
  return low > 1.1 * promise.share;
}

bool is_decisive(const std::vector<ClassRates>& rates) {
  const auto large = [](const ClassRates& one) {
    return one.recall.rows() >= enough_rows && one.false_alarms.rows() >= enough_rows;
  };
  return std::ranges::any_of(rates, large);
}

void check_ranking(const Evaluation& evaluation, std::vector<Concern>& all) {
  constexpr double clear_fall = 0.03;
  if (!evaluation.decisive) return;
  const auto [value, interval] = evaluation.auc;
  const std::optional<double>& inner = evaluation.seen.inner_auc;
  if (interval.low <= 0.5)
    all.push_back({.kind = Worry::at_chance, .found = value, .expected = 0.5});
  else if (inner && interval.high < *inner - clear_fall)
    all.push_back({.kind = Worry::worse, .found = value, .expected = *inner});
}

void check_classes(const Evaluation& evaluation, std::vector<Concern>& all) {
  const std::vector<ClassRates>& rates = evaluation.segments[0].rates;
  const Indices missed = where(up_to(rates.size()), [&](std::size_t k) {
    const bool counts = rates.size() > 1 ? rates[k].recall.whole > 0 : evaluation.decisive;
    return counts && rates[k].recall.part == 0 && k < evaluation.seen.known_classes;
  });
  const Indices added = where(up_to(rates.size()), [&](std::size_t k) { return k >= evaluation.seen.known_classes; });
  if (!added.empty()) all.push_back({Worry::new_class, added});
  if (!missed.empty()) all.push_back({Worry::never_found, rates.size() == 1 ? Indices{1} : missed});
}

// Each segment's recall and precision against those of all other rows, by the test of two proportions.
void check_segments(const Evaluation& evaluation, std::vector<Concern>& all) {
  constexpr double clear_gap = 0.1;
  constexpr double false_alarms = 0.01;  // over all segments; a model is checked again and again
  const std::vector<Segment>& segments = evaluation.segments;
  const std::size_t classes = segments[0].rates.size();
  const double tests = 2.0 * classes * (segments.size() - 1);
  const auto gap = [](const Concern& one) { return one.expected - one.found; };
  std::vector<Concern> weak;
  for (std::size_t segment = 1; segment < segments.size(); ++segment) {
    std::vector<Concern> own;
    for (const std::size_t k : up_to(classes)) {
      for (const auto member : {&ClassRates::recall, &ClassRates::precision}) {
        const Rate whole = segments[0].rates[k].*member;
        const Rate here = segments[segment].rates[k].*member;
        const Rate rest{whole.part - here.part, whole.whole - here.whole, whole.squares - here.squares};
        if (std::min(here.rows(), rest.rows()) < enough_rows) continue;
        const Concern one{Worry::weak_segment,
                          {classes == 1 ? 1 : k},
                          here.value(),
                          rest.value(),
                          segment,
                          member == &ClassRates::precision};
        const double variance = whole.value() * (1 - whole.value()) * (1 / here.rows() + 1 / rest.rows());
        if (gap(one) >= clear_gap && tests * stats::normal_tail(gap(one), variance) <= false_alarms) own.push_back(one);
      }
    }
    if (!own.empty()) weak.push_back(std::ranges::max(own, {}, gap));
  }
  std::ranges::stable_sort(weak, std::greater(), gap);
  std::ranges::move(weak, std::back_inserter(all));
}

// The class whose mean probability is furthest from its share, if by more than a fifth.
void check_calibration(const Evaluation& evaluation, std::vector<Concern>& all) {
  const std::vector<ClassRates>& rates = evaluation.segments[0].rates;
  const auto error = [](const Concern& one) { return std::abs(std::log(one.found / one.expected)); };
  std::vector<Concern> off;
  for (const ClassCurves& curves : evaluation.curves) {
    if (!curves.reliability || curves.label >= evaluation.seen.known_classes) continue;
    const auto [predicted, observed] = curves.reliability->overall;
    const auto [low, high] = rates[rates.size() == 1 ? 0 : curves.label].share.interval(3);
    const Concern one{Worry::miscalibrated, {curves.label}, observed, predicted};
    if ((predicted < low || predicted > high) && error(one) > std::log(1.2)) off.push_back(one);
  }
  if (!off.empty()) all.push_back(std::ranges::max(off, {}, error));
}

// After the other checks. A threshold from few rows can miss its budget though nothing has changed.
void check_promise(Evaluation& evaluation, std::vector<Concern>& all) {
  if (!evaluation.promise || !is_broken(*evaluation.promise)) return;
  const auto needs_new_model = [](const Concern& one) {
    return one.kind == Worry::at_chance || one.kind == Worry::worse || one.kind == Worry::drift;
  };
  all.push_back({std::ranges::any_of(all, needs_new_model) ? Worry::off_budget : Worry::off_threshold});
  if (!evaluation.decisive) return;
  const tuning::Goal& aim = evaluation.seen.aim.value();
  const LabelledRows& rows = evaluation.seen.labelled;
  evaluation.promise->threshold = aim.recall
                                      ? stats::threshold_for_recall(*aim.recall, rows.scores, rows.labels, rows.weights)
                                      : stats::best_threshold(aim.metric, rows.scores, rows.labels, rows.weights);
}

}  // namespace

void find_concerns(Evaluation& evaluation) {
  std::vector<Concern> all;
  const Observations& seen = evaluation.seen;
  evaluation.promise = promise_of(evaluation);
  const auto has_drifted = [](const Drift& one) { return one.exceeds(Drift::large); };
  if (std::ranges::any_of(seen.columns, has_drifted) || (seen.score && has_drifted(*seen.score)))
    all.push_back({Worry::drift});
  evaluation.decisive = !evaluation.segments.empty() && is_decisive(evaluation.segments[0].rates);
  const auto is_small = [](const ClassRates& one) { return one.recall.rows() < enough_rows; };
  for (std::size_t segment = 1; segment < evaluation.segments.size(); ++segment)
    if (std::ranges::all_of(evaluation.segments[segment].rates, is_small)) ++evaluation.small_segments;
  if (!evaluation.segments.empty())
    for (const auto check : {check_ranking, check_classes, check_segments, check_calibration}) check(evaluation, all);
  check_promise(evaluation, all);
  std::ranges::stable_sort(all, {}, &Concern::kind);
  evaluation.concerns = std::move(all);
}

}  // namespace skewbench::analysis
