#include "stats/averages.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace skewbench::stats {

double mean(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / values.size();
}

double standard_deviation(std::span<const double> values) {
  // Equal values have no spread, whatever rounding does to their mean.
  if (std::ranges::all_of(values, [&](double value) { return value == values.front(); })) return 0;
  const double centre = mean(values);
  double squares = 0;
  for (const double value : values) squares += (value - centre) * (value - centre);
  return std::sqrt(squares / (values.size() - 1));
}

double sweep_auc(std::vector<Rates> points) {
  // Two means of the same rates can differ in the last bit, which must not decide their order.
  std::ranges::sort(points, {}, [](const Rates& point) { return std::pair(std::round(point.fpr * 1e12), point.tpr); });
  points.push_back({1, 1});
  double area = 0;
  Rates last;
  for (const Rates& point : points) {
    area += (point.fpr - last.fpr) * (point.tpr + last.tpr) / 2;
    last = point;
  }
  return area;
}

double auc_standard_error(double auc, double positives, double negatives) {
  const double square = auc * auc;
  const double variance = auc * (1 - auc) + (positives - 1) * (auc / (2 - auc) - square) +
                          (negatives - 1) * (2 * square / (1 + auc) - square);
  return variance > 0 && positives * negatives > 0 ? std::sqrt(variance / (positives * negatives)) : 0;
}

std::vector<double> roc_at(std::span<const Cut> cuts, std::span<const double> fp_rates) {
  std::vector<double> curve(fp_rates.size());
  if (cuts.empty() || cuts.back().tp == 0) return curve;
  Cut last;
  auto next = cuts.begin();
  for (std::size_t i = 0; i < curve.size(); ++i) {
    const double fp = fp_rates[i] * cuts.back().fp;
    while (next != cuts.end() && next->fp <= fp + 1e-9) last = *next++;
    const double rise = next == cuts.end() ? 0 : (fp - last.fp) * (next->tp - last.tp) / (next->fp - last.fp);
    curve[i] = (last.tp + rise) / cuts.back().tp;
  }
  return curve;
}

std::vector<double> precision_at(std::span<const Cut> cuts, std::span<const double> recalls) {
  std::vector<double> curve(recalls.size());
  if (cuts.empty() || cuts.back().tp == 0) return curve;
  auto cut = cuts.begin();
  for (std::size_t i = 0; i < curve.size(); ++i) {
    while (cut->tp == 0 || cut->tp < recalls[i] * cuts.back().tp - 1e-9) ++cut;
    curve[i] = static_cast<double>(cut->tp) / (cut->tp + cut->fp);
  }
  return curve;
}

}  // namespace skewbench::stats
