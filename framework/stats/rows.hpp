// Rows that a model has scored, with their labels and weights.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/dataset.hpp"

namespace skewbench::stats {

using Scores = std::span<const double>;  // core::score_width() for each row
using Labels = std::span<const std::uint8_t>;
using Weights = std::span<const double>;  // empty where all are 1; a row of weight 3 counts as three

inline double weight_of(Weights weights, std::size_t row) { return weights.empty() ? 1 : weights[row]; }

inline std::size_t class_count(Scores scores, Labels labels) {
  return scores.size() > labels.size() ? scores.size() / labels.size() : 2;
}

struct ScoredRows {
  Scores scores{};
  Labels labels{};
  double threshold = 0;    // of two classes, a row is called positive above it
  Scores probabilities{};  // one for each score, if the model has them
  Weights weights{};
  std::span<const double> offsets{};  // of more classes, a row is called that whose score plus offset is largest

  std::size_t classes() const { return class_count(scores, labels); }

  // What ranks the rows for one of more than two classes. Log-odds can be compared only within a row.
  Scores ranked() const { return probabilities.empty() ? scores : probabilities; }
};

double total_weight(Weights weights, std::size_t rows);
double weighted_mean(std::span<const double> values, Weights weights);
std::vector<double> class_weights(Labels labels, Weights weights, std::size_t classes);

// What one row weighs, where a prior or a test counts rows. It is 1, unless the weights are smaller on average.
double one_row(Weights weights);

// One class as the positive one: its score in each of so many rows, and labels that are 1 for it.
std::vector<double> class_column(std::size_t which, Scores values, std::size_t rows);
core::Labels against_rest(std::size_t which, Labels labels);

}  // namespace skewbench::stats
