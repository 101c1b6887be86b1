// All that a study shows: its figures, how its methods compare, and how the figures stand to published ones.
#pragma once

#include "analysis/comparison.hpp"
#include "analysis/judge.hpp"

namespace skewbench::analysis {

// A published figure and what the study has for it: a fact, an estimate, or neither where a cell failed.
struct Reproduction {
  const core::Published& published;
  std::optional<stats::Metric> metric;  // none for a fact
  std::size_t dataset;
  std::size_t method;
  const FactValues* fact = nullptr;
  const Estimate* estimate = nullptr;
  double gap = 0;       // the reproduced mean less the published one
  bool within = false;  // the published ±, or the reproduced one where none was published
};

struct Analysis : Measurements {
  // The data sets must be of one level: see levels.hpp.
  explicit Analysis(Measurements measured);
  explicit Analysis(const store::Results& results) : Analysis(measure(results, {})) {}
  Analysis(const Analysis&) = delete;  // the reproductions point into it

  std::vector<MetricComparison> comparisons;  // one for each metric
  std::vector<Reproduction> reproductions;
  std::vector<core::Published> unmatched;  // the study has no such data set, method, metric or fact

  // Its name is empty where the rows are not altered.
  core::Named condition() const { return outline.datasets.empty() ? core::Named() : dataset_info(0).condition; }

  // By the metric of the verdict. The pool is the same for every metric.
  const MetricComparison& leading() const { return comparisons[lead]; }
  const Ranking& ranking() const { return leading().overall; }
  const Pool& pool() const { return ranking().pool; }
  Judge judge() const { return {*this, lead, pool().datasets}; }

  // On the ranked data sets, without bins or benefits. A line that fits badly can be far out, so that is the median.
  Indices methods_with_probabilities() const;
  Reliability mean_reliability(std::size_t method) const;
};

}  // namespace skewbench::analysis
