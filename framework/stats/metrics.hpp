// The table of metrics, for two classes and for more.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "stats/confusion.hpp"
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

// What the number after an @ limits.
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

// Whether it speaks of positives and negatives.
bool needs_two_classes(Metric metric);

// Refuses such a metric, by its name, for a data set that has more classes.
void require_classes(Metric metric, std::size_t classes, std::string_view dataset);

// With a budget of so many of these rows turned into a share, which then holds for any number of rows.
Metric as_share_of(Metric metric, double rows);

// How many of these rows a budget of top rows allows, or how many false alarms a budget of those.
double allowance(Metric metric, std::span<const Cut> cuts);

// "a recall of 65% (13 of 20), a precision of 50% and a false-alarm rate of 1.3%."
std::string describe(const Confusion& counts);

// "a G-mean of 0.71, and its lowest recall for \"b\": 40% (2 of 5)."
std::string describe(const ConfusionMatrix& counts, std::span<const std::string> classes);

// One of more than two classes, against the rest.
struct ClassFigures {
  Confusion counts{};
  double auc = 0;  // the mean of those against each other class
  double average_precision = 0;
};

// A metric reads only the members that its input names.
struct MetricInputs {
  Confusion counts{};
  std::span<const Cut> cuts{};
  std::span<const ClassFigures> classes{};  // for more than two, in place of the counts and cuts
  ScoredRows rows{};                        // for their probabilities
  std::span<const Rates> sweep{};
};

// A ratio with nothing to divide by is 0. A mean over classes takes those that have rows.
double measure(Metric metric, const MetricInputs& evidence);

// Any metrics but a sweep's, for any number of classes.
std::vector<double> measure_rows(std::span<const Metric> metrics, const ScoredRows& rows);
double measure_rows(Metric metric, const ScoredRows& rows);

}  // namespace skewbench::stats
