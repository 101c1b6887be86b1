// The table of metrics. A row is called positive above the threshold.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "stats/curves.hpp"

namespace skewbench::stats {

// A row of the table, and the number after its @ if it takes one.
struct Metric {
  static const Metric tpr, fpr, precision, gmean, f1, mcc, auc, ap, sweep_auc;  // those that the program itself names

  std::uint8_t row = 0;
  bool percent = false;
  double argument = 0;

  bool operator==(const Metric&) const = default;
};

// What a metric is computed from. Only `counts` depend on the threshold; a `sweep` is the rates of all settings.
enum class Input { counts, ranking, probabilities, sweep };

// What the number after an @ is.
enum class Budget { none, fp_rate, top_rows, cost_ratio };

std::optional<Metric> find_metric(std::string_view name);

// These refuse a name that is no metric's, and the second also a metric that cannot choose a setting.
Metric parse_metric(std::string_view name);
Metric parse_tuning_metric(std::string_view name);

std::string name(Metric metric);   // "gmean"
std::string title(Metric metric);  // "G-mean"
Input input(Metric metric);
Budget budget(Metric metric);

// 1, or -1 where lower is better.
double direction(Metric metric);

// Whether calling every row, or hardly any, positive gives its best value. A threshold tuned on it is degenerate.
bool one_sided(Metric metric);

// Whether its values lie between 0 and 1.
bool bounded(Metric metric);

// With a budget of so many of these rows turned into a share, which then holds for any number of rows.
Metric as_share_of(Metric metric, std::size_t rows);

struct Confusion {
  std::size_t tp = 0;
  std::size_t fp = 0;
  std::size_t tn = 0;
  std::size_t fn = 0;

  void fields(auto& visit) { visit(tp, fp, tn, fn); }
};

// "a recall of 65% (13 of 20), a precision of 50% and a false-alarm rate of 1.3%."
std::string describe(const Confusion& counts);

Confusion confusion(Scores scores, Labels labels, double threshold);

// A metric reads only the members that its input names.
struct MetricInputs {
  Confusion counts{};
  std::span<const Cut> cuts{};
  Scores probabilities{};
  Labels labels{};  // of the probabilities
  std::span<const Rates> sweep{};
};

// A ratio with nothing to divide by is 0.
double measure(Metric metric, const MetricInputs& evidence);

// Any metric but a sweep's. Where its input is probabilities, give those as the scores.
double measure(Metric metric, Scores scores, Labels labels, double threshold);

// What a threshold is tuned for in its place: G-mean, if it neither depends on the threshold nor has a budget.
Metric threshold_metric(Metric metric);

// The lowest threshold that keeps to the metric's budget, if it has one. Otherwise that at which the metric is best
// (G-mean, if it ignores the threshold), and among equally good ones the nearest to 0. It lies midway between two
// scores.
double best_threshold(Metric metric, Scores scores, Labels labels);

// The highest threshold that still calls this share of the positives positive.
double threshold_for_recall(double recall, Scores scores, Labels labels);

}  // namespace skewbench::stats
