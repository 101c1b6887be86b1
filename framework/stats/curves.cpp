#include "stats/curves.hpp"

#include <algorithm>
#include <array>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <cmath>
#include <functional>
#include <limits>

namespace skewbench::stats {

std::vector<Cut> cuts(Scores scores, Labels labels) {
  std::array<std::vector<double>, 2> classes;
  classes[0].reserve(scores.size());
  for (std::size_t i = 0; i < scores.size(); ++i)  // NaN is above no threshold, and would break the sort
    classes[labels[i] != 0].push_back(std::isnan(scores[i]) ? -std::numeric_limits<double>::infinity() : scores[i]);
  for (auto& members : classes) boost::sort::pdqsort_branchless(members.begin(), members.end(), std::greater());
  const auto& [negatives, positives] = classes;

  std::vector<Cut> all;
  all.reserve(scores.size());
  for (Cut cut; cut.tp + cut.fp < scores.size(); all.push_back(cut)) {
    const bool positive_next =
        cut.fp == negatives.size() || (cut.tp < positives.size() && positives[cut.tp] > negatives[cut.fp]);
    cut.score = positive_next ? positives[cut.tp] : negatives[cut.fp];
    while (cut.tp < positives.size() && positives[cut.tp] == cut.score) ++cut.tp;
    while (cut.fp < negatives.size() && negatives[cut.fp] == cut.score) ++cut.fp;
  }
  return all;
}

double auc(std::span<const Cut> cuts) {
  std::size_t twice_the_area = 0;
  Cut last;
  for (const Cut& cut : cuts) {
    twice_the_area += (cut.fp - last.fp) * (cut.tp + last.tp);
    last = cut;
  }
  return last.tp * last.fp > 0 ? twice_the_area / (2.0 * last.tp * last.fp) : 0.5;
}

double average_precision(std::span<const Cut> cuts) {
  double sum = 0;
  std::size_t found = 0;
  for (const Cut& cut : cuts) {
    if (cut.tp > found) sum += (cut.tp - found) * (1.0 * cut.tp / (cut.tp + cut.fp));
    found = cut.tp;
  }
  return found > 0 ? sum / found : 0;
}

double tpr_within(std::span<const Cut> cuts, double fp_rate) {
  if (cuts.empty() || cuts.back().tp == 0) return 0;
  const auto beyond =
      std::ranges::upper_bound(cuts, fp_rate * cuts.back().fp + 1e-9, {}, [](const Cut& cut) { return 1.0 * cut.fp; });
  return beyond == cuts.begin() ? 0 : static_cast<double>(beyond[-1].tp) / cuts.back().tp;
}

double precision_of_top(std::span<const Cut> cuts, double rows) {
  if (cuts.empty()) return 0;
  const auto called = [](const Cut& cut) { return static_cast<double>(cut.tp + cut.fp); };
  rows = std::min(rows, called(cuts.back()));
  const auto edge = std::ranges::lower_bound(cuts, rows, {}, called);
  const Cut above = edge == cuts.begin() ? Cut() : edge[-1];
  return (above.tp + (edge->tp - above.tp) * (rows - called(above)) / (called(*edge) - called(above))) / rows;
}

Lift overall_lift(std::span<const Cut> cuts) {
  if (cuts.empty() || cuts.back().tp == 0 || cuts.back().fp == 0) return {};
  const double positives = cuts.back().tp;
  const double negatives = cuts.back().fp;
  return {auc(cuts) - 0.5, (positives + negatives + 1) / (12 * positives * negatives)};
}

// The row at place r of n scores 1/r + ... + 1/n, and tied rows share their scores.
Lift top_lift(std::span<const Cut> cuts) {
  if (cuts.empty() || cuts.back().tp == 0 || cuts.back().fp == 0) return {};
  const double positives = cuts.back().tp;
  const double negatives = cuts.back().fp;
  double score = 0;
  double sum = 0;
  for (std::size_t i = cuts.size(); i-- > 0;) {
    const Cut above = i > 0 ? cuts[i - 1] : Cut();
    const std::size_t tied = cuts[i].tp + cuts[i].fp - above.tp - above.fp;
    double shared = 0;
    for (std::size_t place = cuts[i].tp + cuts[i].fp; place > above.tp + above.fp; --place) {
      score += 1.0 / place;
      shared += score;
    }
    sum += shared * (cuts[i].tp - above.tp) / tied;
  }
  const double rows = positives + negatives;
  const double spread = 1 - score / rows;  // the variance of the scores of all rows
  return {sum / positives - 1, spread / positives * negatives / (rows - 1)};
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
