// The functions that the table of metrics names.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

#include "stats/calibration.hpp"
#include "stats/metrics.hpp"

namespace skewbench::stats::formulas {

inline double ratio(double part, double whole) { return whole > 0 ? part / whole : 0; }

inline double tpr(double tp, double, double, double fn) { return ratio(tp, tp + fn); }
inline double tnr(double, double fp, double tn, double) { return ratio(tn, tn + fp); }
inline double fpr(double, double fp, double tn, double) { return ratio(fp, tn + fp); }
inline double precision(double tp, double fp, double, double) { return ratio(tp, tp + fp); }
inline double gmean(double tp, double fp, double tn, double fn) {
  return std::sqrt(ratio(tp, tp + fn) * ratio(tn, tn + fp));
}
inline double f1(double tp, double fp, double, double fn) { return ratio(2 * tp, 2 * tp + fp + fn); }

// Over the classes that have rows.
inline double balanced(double tp, double fp, double tn, double fn) {
  return (ratio(tp, tp + fn) + ratio(tn, tn + fp)) / (tp + fn > 0 && tn + fp > 0 ? 2 : 1);
}

inline double mcc(double tp, double fp, double tn, double fn) {
  return ratio(tp * tn - fp * fn, std::sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)));
}

template <auto formula>
double of_counts(const MetricInputs& given, Metric) {
  return formula(given.counts.tp, given.counts.fp, given.counts.tn, given.counts.fn);
}

template <auto area>
double of_cuts(const MetricInputs& given, Metric) {
  return area(given.cuts);
}

inline double of_sweep(const MetricInputs& given, Metric) {
  return sweep_auc({given.sweep.begin(), given.sweep.end()});
}

template <auto loss>
double of_probabilities(const MetricInputs& given, Metric) {
  return loss(given.rows.probabilities, given.rows.labels, given.rows.weights);
}

inline double share(Metric metric) { return metric.percent ? metric.argument / 100 : metric.argument; }

inline double tpr_at(const MetricInputs& given, Metric metric) { return tpr_within(given.cuts, share(metric)); }

inline double precision_at_top(const MetricInputs& given, Metric metric) {
  if (given.cuts.empty()) return 0;
  const double rows = allowance(metric, given.cuts);
  return positives_in_top(given.cuts, rows) / rows;
}

inline double recall_at_top(const MetricInputs& given, Metric metric) {
  if (given.cuts.empty()) return 0;
  return ratio(positives_in_top(given.cuts, allowance(metric, given.cuts)), given.cuts.back().tp);
}

inline double cost(const MetricInputs& given, Metric metric) {
  const auto [tp, fp, tn, fn] = given.counts;
  return ratio(metric.argument * fn + fp, tp + fp + tn + fn);
}

inline double class_balance(double tp, double fp, double, double fn) { return ratio(tp, tp + std::max(fp, fn)); }

inline double mean_over(std::span<const ClassFigures> classes, const auto& figure) {
  double sum = 0;
  double judged = 0;
  for (const ClassFigures& one : classes) {
    if (one.counts.positives() <= 0) continue;
    sum += std::invoke(figure, one);
    ++judged;
  }
  return ratio(sum, judged);
}

template <auto formula>
double macro(const MetricInputs& given, Metric) {
  return mean_over(given.classes, [](const ClassFigures& one) {
    return formula(one.counts.tp, one.counts.fp, one.counts.tn, one.counts.fn);
  });
}

template <auto member>
double macro_area(const MetricInputs& given, Metric) {
  return mean_over(given.classes, member);
}

// The argument, if there is one, stands in for a recall of 0.
inline double gmean_of_recalls(const MetricInputs& given, Metric metric) {
  return std::exp(mean_over(given.classes, [&](const ClassFigures& one) {
    return std::log(one.counts.tp > 0 ? one.counts.tp / one.counts.positives() : metric.argument);
  }));
}

// Gorodkin, Computational Biology and Chemistry 28, 2004. Each sum is a class's two-class term, so nothing large
// cancels.
inline double mcc_of_classes(const MetricInputs& given, Metric) {
  double covariance = 0;
  double spread_of_labels = 0;
  double spread_of_calls = 0;
  for (const ClassFigures& one : given.classes) {
    const auto [tp, fp, tn, fn] = one.counts;
    covariance += tp * tn - fp * fn;
    spread_of_labels += (tp + fn) * (tn + fp);
    spread_of_calls += (tp + fp) * (tn + fn);
  }
  return ratio(covariance, std::sqrt(spread_of_labels * spread_of_calls));
}

// A function of classes, on the negatives and the positives.
template <auto of_classes>
double of_both(const MetricInputs& given, Metric metric) {
  const auto [tp, fp, tn, fn] = given.counts;
  const std::array both{ClassFigures{{tn, fn, tp, fp}}, ClassFigures{given.counts}};
  return of_classes({.classes = both}, metric);
}

}  // namespace skewbench::stats::formulas
