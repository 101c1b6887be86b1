// How well a method's probabilities agree with what happened.
#pragma once

#include <vector>

#include "core/cell.hpp"
#include "core/outline.hpp"
#include "stats/calibration.hpp"
#include "stats/metrics.hpp"

namespace skewbench::analysis {

// For each of the trial's scores; none unless it has a calibrator, or its classifier gives log-odds.
std::vector<double> probabilities(const core::MethodInfo& method, const core::DatasetInfo& dataset,
                                  const core::Trial& trial);

// Whether the study calibrates, or reports a metric of probabilities.
bool uses_probabilities(const core::Outline& outline);

// Of more than two classes, all but the largest are the positives here, and there are no net benefits.
struct Reliability {
  struct Bin {
    double predicted = 0;  // the mean probability
    double observed = 0;   // the share of positives
  };

  Bin overall;
  std::vector<Bin> bins{};  // at most ten, the least probable first
  stats::CalibrationLine line;

  // At each of cost_ratios, the net benefit of calling a row positive when its probability is above 1 / (1 + ratio).
  std::vector<double> net_benefits{};
};

Reliability reliability(stats::Scores probabilities, stats::Labels labels, stats::Weights weights);

// What a missed positive costs, in false alarms.
extern const std::vector<double> cost_ratios;

// The share of the cost of calling no row positive that these calls save (Vickers and Elkin's net benefit, Medical
// Decision Making 26, 2006, over the share of positives).
double net_benefit(const stats::Confusion& counts, double cost_ratio);

}  // namespace skewbench::analysis
