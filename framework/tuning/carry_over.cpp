#include "tuning/carry_over.hpp"

#include <algorithm>
#include <cmath>

namespace skewbench::tuning {

double carry_over(double threshold, const stats::Confusion& inner, stats::Scores scores, stats::Labels labels) {
  using stats::Metric;
  std::vector<double> negatives;
  for (std::size_t row = 0; row < scores.size(); ++row)
    if (labels[row] == 0) negatives.push_back(scores[row]);
  std::ranges::sort(negatives, std::greater());
  const double wanted = stats::measure(Metric::fpr, {.counts = inner}) * static_cast<double>(negatives.size());
  const auto excess = [&](double cut) {
    return static_cast<double>(stats::confusion(scores, labels, cut).fp) - wanted;
  };

  // Within a fifth, or two standard errors, the two counts of false alarms agree.
  if (std::abs(excess(threshold)) <= std::max(wanted / 5, 2 * std::sqrt(wanted + 1))) return threshold;
  const double moved = negatives[std::min(static_cast<std::size_t>(wanted), negatives.size() - 1)];

  // A model that knows its rows by heart has too few false alarms on them at any scale. It also misses far less there.
  const double missed_inside = 1 - stats::measure(Metric::tpr, scores, labels, moved);
  const double missed_outside = 1 - stats::measure(Metric::tpr, {.counts = inner});
  if (excess(threshold) < 0 && missed_inside <= missed_outside / 2) return threshold;

  return std::abs(excess(moved)) < std::abs(excess(threshold)) ? moved : threshold;  // ties can make it worse
}

}  // namespace skewbench::tuning
