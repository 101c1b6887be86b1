// The spread of metrics over the test rows of one split, where there are no folds to take it over.
#pragma once

#include "stats/metrics.hpp"
#include "stats/significance.hpp"

namespace skewbench::stats {

// For each metric, its value on each resample; none for a sweep's. Rows are drawn with replacement and keep their
// weights. Where `groups` gives each row's, whole groups are drawn. Each class is drawn at its own size, and a group
// counts for the rarest class in it. What is drawn depends on the labels, groups and seed alone, so the values of two
// methods are paired. There are 1,000 resamples, and beyond 10,000 scores fewer, down to 200.
std::vector<std::vector<double>> bootstrap(std::span<const Metric> metrics, const ScoredRows& rows, std::uint64_t seed,
                                           std::span<const std::uint32_t> groups = {});

// The middle 95% of the values.
Range percentile_interval(std::vector<double> values);

// Takes a difference over the sd of its resampled values to be normal, as pROC does (Robin et al., BMC Bioinformatics
// 12, 2011). Unlike a count of resamples, that gives p-values small enough for Holm's correction.
Test paired_bootstrap(double difference, std::span<const double> resampled);

}  // namespace skewbench::stats
