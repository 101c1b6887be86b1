// A map from scores to probabilities. The default one reads the scores as log-odds.
#pragma once

#include <span>
#include <vector>

namespace skewbench::core {

struct Calibrator {
  // For two classes. Without knots it is the sigmoid of intercept + slope * score.
  double intercept = 0;
  double slope = 1;

  // With them it is the line through these points, and level beyond its ends. Both lists rise.
  std::vector<double> knot_scores{};
  std::vector<double> knot_probabilities{};

  // For more classes it is the softmax of a row's scores. If there are maps here, each then takes its class's
  // log_odds_against_rest(), and the results are divided by their sum.
  std::vector<Calibrator> by_class{};

  double probability(double score) const;

  // One for each score: of the positive class, or with more than two of each class.
  std::vector<double> probabilities(std::span<const double> scores, std::size_t classes = 2) const;

  void fields(auto& visit) { visit(intercept, slope, knot_scores, knot_probabilities, by_class); }
};

// The logit of a probability that is kept 1e-12 from 0 and 1.
double log_odds_against_rest(double probability);

}  // namespace skewbench::core
