// From scored rows to what the table of metrics reads.
#include <algorithm>

#include "stats/metrics.hpp"

namespace skewbench::stats {
namespace {

// Hand and Till's AUC (Machine Learning 45, 2001) is the mean over all ordered pairs of classes. A class's mean over
// its pairs is its AUC against the rest where every class weighs the same, so each class takes one sort.
std::vector<ClassFigures> class_figures(std::span<const Metric> metrics, const ScoredRows& rows) {
  const std::vector<Confusion> counts = confusion_matrix(rows).by_class();
  const bool needs_auc = std::ranges::count(metrics, Metric::auc) > 0;
  const bool needs_ap = std::ranges::count(metrics, Metric::ap) > 0;
  const std::vector<double> even = needs_auc ? even_weights(rows, counts) : std::vector<double>();
  std::vector<ClassFigures> all(counts.size());
  for (std::size_t k = 0; k < all.size(); ++k) {
    all[k].counts = counts[k];
    if (needs_auc) all[k].auc = auc(cuts_of_class(k, rows.ranked(), rows.labels, even));
    if (needs_ap)
      all[k].average_precision = average_precision(cuts_of_class(k, rows.ranked(), rows.labels, rows.weights));
  }
  return all;
}

}  // namespace

std::vector<double> measure_rows(std::span<const Metric> metrics, const ScoredRows& rows) {
  MetricInputs evidence{.rows = rows};
  std::vector<ClassFigures> classes;
  std::vector<Cut> ranking;
  if (rows.classes() > 2) {
    evidence.classes = classes = class_figures(metrics, rows);
  } else {
    evidence.counts = confusion(rows.scores, rows.labels, rows.threshold, rows.weights);
    if (std::ranges::count(metrics, Input::ranking, input) > 0)
      evidence.cuts = ranking = cuts(rows.scores, rows.labels, rows.weights);
  }
  std::vector<double> values(metrics.size());
  std::ranges::transform(metrics, values.begin(), [&](Metric metric) { return measure(metric, evidence); });
  return values;
}

double measure_rows(Metric metric, const ScoredRows& rows) { return measure_rows({&metric, 1}, rows)[0]; }

}  // namespace skewbench::stats
