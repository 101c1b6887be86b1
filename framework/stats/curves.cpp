#include "stats/curves.hpp"

#include <algorithm>
#include <array>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <cmath>
#include <functional>
#include <limits>

namespace skewbench::stats {

namespace {

// NaN is above no threshold, and would break the sort.
double sortable(double score) { return std::isnan(score) ? -std::numeric_limits<double>::infinity() : score; }

std::vector<Cut> weighted_cuts(Scores scores, Labels labels, Weights weights) {
  std::vector<Cut> rows;
  rows.reserve(scores.size());
  for (std::size_t i = 0; i < scores.size(); ++i)
    if (weights[i] > 0) rows.push_back({sortable(scores[i]), weights[i] * labels[i], weights[i] * (1 - labels[i])});
  boost::sort::pdqsort_branchless(rows.begin(), rows.end(),
                                  [](const Cut& one, const Cut& other) { return one.score > other.score; });
  std::size_t count = 0;
  Cut above;
  for (const Cut row : rows) {
    if (count == 0 || row.score != above.score) ++count;
    rows[count - 1] = above = {row.score, above.tp + row.tp, above.fp + row.fp};
  }
  rows.resize(count);
  return rows;
}

}  // namespace

std::vector<Cut> cuts(Scores scores, Labels labels, Weights weights) {
  if (!weights.empty()) return weighted_cuts(scores, labels, weights);
  std::array<std::vector<double>, 2> classes;  // bare numbers sort faster
  classes[0].reserve(scores.size());
  for (std::size_t i = 0; i < scores.size(); ++i) classes[labels[i] != 0].push_back(sortable(scores[i]));
  for (auto& members : classes) boost::sort::pdqsort_branchless(members.begin(), members.end(), std::greater());
  const auto& [negatives, positives] = classes;

  std::vector<Cut> all;
  all.reserve(scores.size());
  for (std::size_t tp = 0, fp = 0; tp + fp < scores.size();) {
    const bool positive_next = fp == negatives.size() || (tp < positives.size() && positives[tp] > negatives[fp]);
    const double score = positive_next ? positives[tp] : negatives[fp];
    while (tp < positives.size() && positives[tp] == score) ++tp;
    while (fp < negatives.size() && negatives[fp] == score) ++fp;
    all.push_back({score, static_cast<double>(tp), static_cast<double>(fp)});
  }
  return all;
}

std::vector<Cut> cuts_of_class(std::size_t which, Scores values, Labels labels, Weights weights) {
  return cuts(class_column(which, values, labels.size()), against_rest(which, labels), weights);
}

double auc(std::span<const Cut> cuts) {
  double twice_the_area = 0;
  Cut last;
  for (const Cut& cut : cuts) {
    twice_the_area += (cut.fp - last.fp) * (cut.tp + last.tp);
    last = cut;
  }
  return last.tp * last.fp > 0 ? twice_the_area / (2 * last.tp * last.fp) : 0.5;
}

double average_precision(std::span<const Cut> cuts) {
  double sum = 0;
  double found = 0;
  for (const Cut& cut : cuts) {
    if (cut.tp > found) sum += (cut.tp - found) * (cut.tp / (cut.tp + cut.fp));
    found = cut.tp;
  }
  return found > 0 ? sum / found : 0;
}

double tpr_within(std::span<const Cut> cuts, double fp_rate) {
  if (cuts.empty() || cuts.back().tp == 0) return 0;
  const auto beyond = std::ranges::upper_bound(cuts, fp_rate * cuts.back().fp + 1e-9, {}, &Cut::fp);
  return beyond == cuts.begin() ? 0 : beyond[-1].tp / cuts.back().tp;
}

double positives_in_top(std::span<const Cut> cuts, double rows) {
  const auto called = [](const Cut& cut) { return cut.tp + cut.fp; };
  const auto edge = std::ranges::lower_bound(cuts, rows, {}, called);
  const Cut above = edge == cuts.begin() ? Cut() : edge[-1];
  return above.tp + (edge->tp - above.tp) * (rows - called(above)) / (called(*edge) - called(above));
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
    const double tied = cuts[i].tp + cuts[i].fp - above.tp - above.fp;
    double shared = 0;
    for (auto place = static_cast<std::size_t>(cuts[i].tp + cuts[i].fp); place > above.tp + above.fp; --place) {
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
    curve[i] = cut->tp / (cut->tp + cut->fp);
  }
  return curve;
}

}  // namespace skewbench::stats
