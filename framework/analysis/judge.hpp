// Weighs methods by one metric on some data sets, on all of which they are complete. Data sets that are cut from
// one table are no independent evidence, so each source counts once, with its mean.
#pragma once

#include "analysis/comparison.hpp"

namespace skewbench::analysis {

struct Judge {
  const Measurements& study;
  std::size_t metric;
  Indices datasets;
  std::vector<Indices> sources = study.by_source(datasets);

  // A merit is a mean, negated where lower is better.
  double sign() const { return stats::direction(study.metrics[metric]); }
  double merit(const Indices& source, std::size_t method) const;
  double mean(std::size_t method) const;
  double mean_merit(std::size_t method) const { return stats::rounded(sign() * mean(method)); }
  std::vector<double> mean_ranks(const Indices& methods) const;

  // How much better a is than b, on each source.
  std::vector<double> leads(const Pair& pair) const;

  // With one data set: a less b on each fold, or on each resample of a holdout.
  std::vector<double> differences(const Pair& pair) const;

  // Whether there is more than a single figure to go by; and whether a test could succeed among so many pairs.
  bool can_test(std::size_t method) const;
  bool can_tell(std::size_t method, std::size_t pairs) const;

  // Fills in the pairs, with Holm's correction over them.
  std::vector<Pair> test(std::vector<Pair> pairs) const;

  // For each method, the 95% interval of its mean; none unless can_test. Over sources, what they have in common is
  // taken out first (Morey, Tutorials in Quantitative Methods for Psychology 4, 2008).
  std::vector<stats::Range> intervals(const Indices& methods) const;
};

}  // namespace skewbench::analysis
