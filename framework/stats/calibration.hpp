// Learning a map from scores to probabilities, and judging probabilities.
#pragma once

#include <optional>

#include "core/calibrator.hpp"
#include "stats/curves.hpp"

namespace skewbench::stats {

enum class Calibration : std::uint8_t {
  none,
  sigmoid,
  isotonic,
  if_needed  // for scores that claim to be log-odds: a sigmoid, but only where the rows show that they are not
};

// None for Calibration::none. With more than two classes, each gets a map against the rest (Zadrozny and Elkan 2002).
std::optional<core::Calibrator> calibrate(Calibration kind, Scores scores, Labels labels, Weights weights = {});

// Platt (1999), with his targets just inside 0 and 1, so that separable scores give a finite slope. It never falls.
core::Calibrator fit_sigmoid(Scores scores, Labels labels, Weights weights = {});

// The rising function with the least squared error (Zadrozny and Elkan 2002), kept off 0 and 1.
core::Calibrator fit_isotonic(Scores scores, Labels labels, Weights weights = {});

// With more than two classes it is summed over them, and so reaches 2.
double brier(Scores probabilities, Labels labels, Weights weights = {});

// A probability is kept one machine epsilon from 0 and 1, as scikit-learn keeps it.
double log_loss(Scores probabilities, Labels labels, Weights weights = {});

// Perfect probabilities have the intercept 0 and the slope 1 (Van Calster et al. 2019).
struct CalibrationLine {
  double intercept = 0;  // what must be added to the log-odds for their mean probability to be right
  double slope = 1;      // of a logistic regression on the log-odds
};
CalibrationLine calibration_line(Scores probabilities, Labels labels, Weights weights = {});

}  // namespace skewbench::stats
