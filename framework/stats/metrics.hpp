// Measures of a classifier on labelled rows. A label is 1 or 0, and a row is called positive above the threshold.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace skewbench::stats {

enum class Metric { tpr, tnr, fpr, precision, gmean, f1, balanced_accuracy, mcc, auc, ap, sweep_auc };

std::vector<std::string> metric_names();
std::string_view name(Metric metric);
std::optional<Metric> find_metric(std::string_view name);

// The name in a table's heading: "G-mean".
std::string_view title(Metric metric);

bool higher_is_better(Metric metric);

// 1, or -1 where lower is better.
double direction(Metric metric);

// Whether the metric ignores the threshold.
bool rank_based(Metric metric);

struct Confusion {
  std::size_t tp = 0;
  std::size_t fp = 0;
  std::size_t tn = 0;
  std::size_t fn = 0;
};

Confusion confusion(std::span<const double> scores, std::span<const std::uint8_t> labels, double threshold);

// A metric that is not rank-based. A ratio with nothing to divide by is 0.
double measure(Metric metric, const Confusion& counts);

// The rows at or above one score.
struct Cut {
  double score = 0;
  std::size_t tp = 0;
  std::size_t fp = 0;
};

// One cut for each distinct score, from the highest down. Every rank-based metric and curve follows from these.
std::vector<Cut> cuts(std::span<const double> scores, std::span<const std::uint8_t> labels);

// Ties count a half, and rows of one class alone give 0.5.
double auc(std::span<const Cut> cuts);
double average_precision(std::span<const Cut> cuts);

// Any metric of one set of rows; not sweep_auc, which spans the settings of a sweep.
double measure(Metric metric, std::span<const double> scores, std::span<const std::uint8_t> labels, double threshold);

// The threshold at which the metric is best (G-mean, if it is rank-based): midway between two neighbouring scores,
// and among equally good ones the nearest to 0.
double best_threshold(Metric metric, std::span<const double> scores, std::span<const std::uint8_t> labels);

// The highest threshold that still calls this share of the positives positive.
double threshold_for_recall(double recall, std::span<const double> scores, std::span<const std::uint8_t> labels);

}  // namespace skewbench::stats
