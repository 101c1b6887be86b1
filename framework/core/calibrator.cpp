#include "core/calibrator.hpp"

#include <algorithm>
#include <cmath>

namespace skewbench::core {
namespace {

void softmax(std::span<double> row) {
  const double top = std::ranges::max(row);
  double sum = 0;
  for (const double score : row) sum += std::exp(score - top);
  const double log_sum = top + std::log(sum);
  // Logarithms of probabilities are taken as they are, or rounding would part those that tie.
  const double shift = std::abs(log_sum) < 1e-12 ? 0 : log_sum;
  for (double& score : row) score = std::min(std::exp(score - shift), 1.0);
}

}  // namespace

double log_odds_against_rest(double probability) {
  constexpr double margin = 1e-12;
  probability = std::clamp(probability, margin, 1 - margin);
  return std::log(probability / (1 - probability));
}

double Calibrator::probability(double score) const {
  if (knot_scores.empty()) return 1 / (1 + std::exp(-(intercept + slope * score)));
  const std::size_t above = std::ranges::upper_bound(knot_scores, score) - knot_scores.begin();
  if (above == 0) return knot_probabilities.front();
  if (above == knot_scores.size()) return knot_probabilities.back();
  const double along = (score - knot_scores[above - 1]) / (knot_scores[above] - knot_scores[above - 1]);
  return std::lerp(knot_probabilities[above - 1], knot_probabilities[above], along);
}

std::vector<double> Calibrator::probabilities(std::span<const double> scores, std::size_t classes) const {
  std::vector<double> all(scores.begin(), scores.end());
  if (classes <= 2) {
    for (double& value : all) value = probability(value);
    return all;
  }
  for (std::size_t start = 0; start < all.size(); start += classes) {
    const std::span<double> row = std::span(all).subspan(start, classes);
    softmax(row);
    if (by_class.empty()) continue;
    double sum = 0;
    for (std::size_t k = 0; k < classes; ++k) sum += row[k] = by_class.at(k).probability(log_odds_against_rest(row[k]));
    for (double& value : row) value = sum > 0 ? value / sum : 1.0 / classes;
  }
  return all;
}

}  // namespace skewbench::core
