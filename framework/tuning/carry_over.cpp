#include "tuning/carry_over.hpp"

#include <algorithm>
#include <cmath>

#include "stats/thresholds.hpp"

namespace skewbench::tuning {

double carry_over(double threshold, const stats::Confusion& inner, const stats::ScoredRows& own, bool log_odds) {
  using stats::Metric;
  const auto counts_at = [&](double cut) { return stats::confusion(own.scores, own.labels, cut, own.weights); };
  std::vector<stats::Cut> cuts = stats::cuts(own.scores, own.labels, own.weights);

  // False alarms are counted in negatives of the mean weight, since chance goes by rows.
  const auto negatives = static_cast<double>(std::ranges::count(own.labels, 0));
  const double mean_weight = cuts.back().fp / negatives;
  for (stats::Cut& cut : cuts) cut.fp /= mean_weight;
  const auto false_alarms = [&](double cut) { return counts_at(cut).fp / mean_weight; };
  const auto cut_for = [&](double alarms) {
    const double below_all = std::nextafter(cuts.back().fp, 0);
    const auto first_out = std::ranges::upper_bound(cuts, std::min(alarms, below_all), {}, &stats::Cut::fp);
    return stats::threshold_beside(first_out->score, first_out == cuts.begin() ? HUGE_VAL : first_out[-1].score);
  };

  // On its own rows a model errs less than on new ones. Its misses show by how much: not at all for a linear model, and
  // wholly for one that knows its rows by heart. Its false alarms should be fewer by no more than that.
  const double most = stats::measure(Metric::fpr, {.counts = inner}) * negatives;
  const double missed_inside = 1 - stats::measure(Metric::tpr, {.counts = counts_at(cut_for(most))});
  const double missed_outside = 1 - stats::measure(Metric::tpr, {.counts = inner});
  const double errs_inside = missed_outside > 0 ? std::min(missed_inside / missed_outside, 1.0) : 0;
  // A margin such as an SVM's is pinned on the training rows, which hides more. The cube kept budgets on generated
  // data.
  const double fewest = most * std::pow(errs_inside, log_odds ? 1 : 3);

  const double wanted = std::clamp(false_alarms(threshold), fewest, most);
  const auto distance = [&](double cut) { return std::abs(false_alarms(cut) - wanted); };
  const double chance = std::max(wanted / 10, 2 * std::sqrt(wanted + 1));  // a tenth, or two standard errors
  const bool helps = distance(cut_for(wanted)) < distance(threshold);      // where scores tie, it may not
  return distance(threshold) > chance && helps ? cut_for(wanted) : threshold;
}

}  // namespace skewbench::tuning
