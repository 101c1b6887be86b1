#include "stats/thresholds.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace skewbench::stats {
namespace {

// Midway, but never the upper score itself, which must stay above the threshold.
double between(double lower, double upper) {
  const double middle = std::midpoint(lower, upper);
  return middle < upper ? middle : lower;
}

// The threshold that calls the rows of the first `count` cuts positive.
double below_cuts(std::span<const Cut> all, std::size_t count) {
  if (count == 0) return all.front().score;
  if (count == all.size()) return threshold_beside(all.back().score, -HUGE_VAL);
  return between(all[count].score, all[count - 1].score);
}

}  // namespace

double threshold_beside(double score, double neighbour) {
  const double room = 2e-8 * std::max(1.0, std::abs(score));
  if (neighbour < score) return between(std::max(neighbour, score - room), score);
  return between(score, std::min(neighbour, score + room));
}

Metric threshold_metric(Metric metric) {
  return input(metric) == Input::counts || budget(metric) != Budget::none ? metric : Metric::gmean;
}

double best_threshold(Metric metric, Scores scores, Labels labels, Weights weights) {
  const std::vector<Cut> all = cuts(scores, labels, weights);
  if (all.empty()) return 0;
  const Budget kind = budget(metric);
  if (kind == Budget::fp_rate || kind == Budget::top_rows) {
    const double most = allowance(metric, all) + 1e-9;
    const auto spent = [&](const Cut& cut) { return kind == Budget::fp_rate ? cut.fp : cut.tp + cut.fp; };
    return below_cuts(all, std::ranges::upper_bound(all, most, {}, spent) - all.begin());
  }

  metric = threshold_metric(metric);
  const double sign = direction(metric);
  constexpr double rounding = 1e-12;
  double best = -std::numeric_limits<double>::infinity();
  double chosen = 0;
  MetricInputs evidence;
  // Only a cost is allowed to find that no alarm, or an alarm for every row, is best.
  const std::size_t fewest = kind == Budget::cost_ratio ? 0 : 1;
  for (std::size_t count = fewest; count + fewest <= all.size(); ++count) {
    evidence.counts = confusion(all, count);
    const double quality = sign * measure(metric, evidence);
    const double threshold = below_cuts(all, count);
    if (quality > best + rounding || (quality >= best - rounding && std::abs(threshold) < std::abs(chosen))) {
      best = std::max(best, quality);
      chosen = threshold;
    }
  }
  return chosen;
}

double threshold_for_recall(double recall, Scores scores, Labels labels, Weights weights) {
  const std::vector<Cut> all = cuts(scores, labels, weights);
  for (std::size_t i = 0; i < all.size(); ++i)
    if (all[i].tp >= recall * all.back().tp - 1e-9)
      return threshold_beside(all[i].score, i + 1 < all.size() ? all[i + 1].score : -HUGE_VAL);
  return 0;
}

}  // namespace skewbench::stats
