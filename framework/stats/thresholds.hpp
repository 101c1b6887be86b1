// The rule that turns scores into calls: a threshold for two classes, and an offset for each of more.
#pragma once

#include "stats/metrics.hpp"

namespace skewbench::stats {

// What a rule is tuned for in its place: G-mean, if it neither depends on the rule nor has a budget.
Metric threshold_metric(Metric metric);

// The lowest threshold that keeps to the metric's budget, if it has one. Otherwise that at which threshold_metric() is
// best, and among equally good ones the nearest to 0. It lies midway between two scores.
double best_threshold(Metric metric, Scores scores, Labels labels, Weights weights = {});

// Just below the highest score that takes in this share of the positives.
double threshold_for_recall(double recall, Scores scores, Labels labels, Weights weights = {});

// A threshold beside a score, on the side of `neighbour` and short of it. It is far enough away that an export, which
// rounds otherwise, still leaves the rows with that score on their side.
double threshold_beside(double score, double neighbour);

// What to add to each class's score for a good threshold_metric().
std::vector<double> best_offsets(Metric metric, Scores scores, Labels labels, Weights weights = {});

}  // namespace skewbench::stats
