#include "tuning/carry_over.hpp"

#include <algorithm>
#include <cmath>

namespace skewbench::tuning {

double carry_over(double threshold, const stats::Confusion& inner, stats::Scores scores, stats::Labels labels,
                  bool log_odds) {
  using stats::Metric;
  std::vector<double> negatives;
  for (std::size_t row = 0; row < scores.size(); ++row)
    if (labels[row] == 0) negatives.push_back(scores[row]);
  std::ranges::sort(negatives, std::greater());
  const auto false_alarms = [&](double cut) { return static_cast<double>(stats::confusion(scores, labels, cut).fp); };
  const auto cut_for = [&](double alarms) {
    return negatives[std::min(static_cast<std::size_t>(alarms), negatives.size() - 1)];
  };

  // On its own rows a model errs less than on new ones. Its misses show by how much: not at all for a linear model, and
  // wholly for one that knows its rows by heart. Its false alarms should be fewer by no more than that.
  const double most = stats::measure(Metric::fpr, {.counts = inner}) * static_cast<double>(negatives.size());
  const double missed_inside = 1 - stats::measure(Metric::tpr, scores, labels, cut_for(most));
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
