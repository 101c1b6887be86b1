// Means, spreads and curves over folds.
#pragma once

#include <span>
#include <vector>

#include "stats/metrics.hpp"

namespace skewbench::stats {

double mean(std::span<const double> values);

// With n - 1 in the denominator; 0 for a single value.
double standard_deviation(std::span<const double> values);

struct Rates {
  double fpr = 0;
  double tpr = 0;
};

// The area under the line from (0, 0) through the points, in order of fpr and then tpr, to (1, 1).
double sweep_auc(std::vector<Rates> points);

// The standard error of an AUC (Hanley and McNeil, Radiology 143, 1982).
double auc_standard_error(double auc, double positives, double negatives);

// The TP rate at each of the ascending FP rates. Tied scores give a slope, and a vertical step gives its top.
std::vector<double> roc_at(std::span<const Cut> cuts, std::span<const double> fp_rates);

// The precision at the first cut that reaches each of the ascending recalls, as average precision counts it.
std::vector<double> precision_at(std::span<const Cut> cuts, std::span<const double> recalls);

}  // namespace skewbench::stats
