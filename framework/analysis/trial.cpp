#include "analysis/trial.hpp"

#include "analysis/lists.hpp"

namespace skewbench::analysis {
namespace {

// Adds one class's share of the curves, and returns its cuts.
std::vector<stats::Cut> add_ranking(MeasuredTrial& result, stats::Scores scores, stats::Labels labels,
                                    stats::Weights weights, double share) {
  // Weights do not change what chance would do to the order of the rows.
  std::vector<stats::Cut> cuts = stats::cuts(scores, labels);
  result.lifts.push_back({stats::overall_lift(cuts), stats::top_lift(cuts)});
  if (!weights.empty()) cuts = stats::cuts(scores, labels, weights);
  const auto add = [&](std::vector<double>& mean, const std::vector<double>& curve) {
    mean.resize(curve.size());
    for (std::size_t i = 0; i < curve.size(); ++i) mean[i] += share * curve[i];
  };
  add(result.roc, stats::roc_at(cuts, fp_rate_grid));
  add(result.precision, stats::precision_at(cuts, recall_grid));
  return cuts;
}

void measure_two_classes(MeasuredTrial& result, std::span<const stats::Metric> metrics, const stats::ScoredRows& rows) {
  const std::vector<stats::Cut> cuts = add_ranking(result, rows.scores, rows.labels, rows.weights, 1);
  result.counts = stats::confusion(rows.scores, rows.labels, rows.threshold, rows.weights);
  result.auc = stats::auc(cuts);
  const stats::MetricInputs evidence{.counts = result.counts, .cuts = cuts, .rows = rows};
  result.values = mapped(metrics, [&](stats::Metric metric) {
    return input(metric) == stats::Input::sweep ? std::nullopt : std::optional(stats::measure(metric, evidence));
  });
}

void measure_more_classes(MeasuredTrial& result, std::span<const stats::Metric> metrics,
                          const stats::ScoredRows& rows) {
  result.matrix = stats::confusion_matrix(rows);
  const std::vector<double> sizes = stats::class_weights(rows.labels, rows.weights, rows.classes());
  const double share = 1.0 / std::max<std::size_t>(1, sizes.size() - std::ranges::count(sizes, 0.0));
  for (std::size_t k = 0; k < sizes.size(); ++k)
    add_ranking(result, stats::class_column(k, rows.ranked(), result.rows), stats::against_rest(k, rows.labels),
                rows.weights, share);
  std::vector<stats::Metric> with_auc(metrics.begin(), metrics.end());
  with_auc.push_back(stats::Metric::auc);
  const std::vector<double> values = stats::measure_rows(with_auc, rows);
  result.values.assign(values.begin(), values.end() - 1);
  result.auc = values.back();
}

}  // namespace

const std::vector<double> fp_rate_grid = mapped(up_to(61), [](double i) { return i / 60 * (i / 60); });
const std::vector<double> recall_grid = mapped(up_to(51), [](double i) { return i / 50; });

stats::ScoredRows scored_rows(const core::Trial& trial, const core::Split& split, stats::Scores chances) {
  return {trial.scores, split.labels, trial.threshold, chances, split.weights, trial.offsets};
}

MeasuredTrial measure_trial(std::span<const stats::Metric> metrics, const core::Trial& trial,
                            const stats::ScoredRows& rows) {
  MeasuredTrial result{trial, rows.labels.size()};
  if (rows.classes() == 2)
    measure_two_classes(result, metrics, rows);
  else
    measure_more_classes(result, metrics, rows);
  return result;
}

}  // namespace skewbench::analysis
