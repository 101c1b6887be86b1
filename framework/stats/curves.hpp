// The ROC and precision curves of scored rows, and the areas under them. A label is 1 or 0.
#pragma once

#include <vector>

#include "stats/rows.hpp"

namespace skewbench::stats {

// The weight of the rows at or above one score.
struct Cut {
  double score = 0;
  double tp = 0;
  double fp = 0;
};

// One cut for each distinct score, from the highest down. A row of weight 0 makes none.
std::vector<Cut> cuts(Scores scores, Labels labels, Weights weights = {});

// Of one class against the rest, among any number. `values` are the scores or the probabilities of all classes.
std::vector<Cut> cuts_of_class(std::size_t which, Scores values, Labels labels, Weights weights);

// Ties count a half, and rows of one class alone give 0.5.
double auc(std::span<const Cut> cuts);
double average_precision(std::span<const Cut> cuts);

// The highest TP rate among the cuts whose FP rate is at most this.
double tpr_within(std::span<const Cut> cuts, double fp_rate);

// Among this many top-scored rows, at most all. Rows that tie at the edge share its places.
double positives_in_top(std::span<const Cut> cuts, double rows);

// How much higher the positives rank than in a random order, and the variance of that under a random order.
// The cuts must be those of rows without weights.
struct Lift {
  double value = 0;
  double variance = 0;
};

// The AUC less a half. It sees a small shift of all positives.
Lift overall_lift(std::span<const Cut> cuts);

// The positives' mean Savage score less 1, where the top share q of the rows scores about -log q (Savage, Annals of
// Mathematical Statistics 27, 1956). It sees a few positives at the very top.
Lift top_lift(std::span<const Cut> cuts);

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
