// The figures of one setting on the test rows of one split.
#pragma once

#include <optional>

#include "core/cell.hpp"
#include "core/outline.hpp"
#include "stats/metrics.hpp"

namespace skewbench::analysis {

// Where the curves are taken. The FP rates are finer at the low end, where a rare class is won or lost.
extern const std::vector<double> fp_rate_grid, recall_grid;

// How much better than chance one class is ranked.
struct Lifts {
  stats::Lift overall;
  stats::Lift top;
};

struct MeasuredTrial {
  const core::Trial& trial;
  std::size_t rows = 0;
  stats::Confusion counts{};                    // of two classes
  stats::ConfusionMatrix matrix{};              // of more
  std::vector<std::optional<double>> values{};  // of the metrics; that of a sweep is the whole repeat's
  double auc = 0;

  // With more than two classes, each is set against the rest, and the curves are the means over them.
  std::vector<double> roc{};
  std::vector<double> precision{};
  std::vector<Lifts> lifts{};
};

// `chances` are the trial's probabilities, or none.
stats::ScoredRows scored_rows(const core::Trial& trial, const core::Split& split, stats::Scores chances);

MeasuredTrial measure_trial(std::span<const stats::Metric> metrics, const core::Trial& trial,
                            const stats::ScoredRows& rows);

// Of the trials that a method keeps on one data set, one for each split.
double chance_p(const core::DatasetInfo& dataset, const std::vector<const MeasuredTrial*>& kept);

}  // namespace skewbench::analysis
