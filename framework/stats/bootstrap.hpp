// The spread of metrics over the test rows of one split, where there are no folds to take it over.
#pragma once

#include "stats/metrics.hpp"
#include "stats/significance.hpp"

namespace skewbench::stats {

// Rows are drawn with replacement, and keep their weights.
struct Drawing {
  std::span<const std::uint32_t> groups{};  // each row's, if whole groups are drawn
  bool by_class = true;                     // each class at its own size; a group counts for the rarest class in it
  std::size_t resamples = 0;                // 0 for resample_count()
};

// 1,000, and beyond 10,000 scores fewer, down to 200.
std::size_t resample_count(std::size_t scores);

// For each metric, its value on each resample; none for a sweep's. What is drawn does not depend on the scores, so the
// values of two methods are paired.
std::vector<std::vector<double>> bootstrap(std::span<const Metric> metrics, const ScoredRows& rows, std::uint64_t seed,
                                           const Drawing& drawing = {});

// The middle 95% of the values.
Range percentile_interval(std::vector<double> values);

// Takes a difference over the sd of its resampled values to be normal, as pROC does (Robin et al., BMC Bioinformatics
// 12, 2011). Unlike a count of resamples, that gives p-values small enough for Holm's correction.
Test paired_bootstrap(double difference, std::span<const double> resampled);

}  // namespace skewbench::stats
