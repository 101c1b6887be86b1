#include "stats/rows.hpp"

#include <algorithm>
#include <numeric>

namespace skewbench::stats {

double total_weight(Weights weights, std::size_t rows) {
  return weights.empty() ? static_cast<double>(rows) : std::accumulate(weights.begin(), weights.end(), 0.0);
}

double weighted_mean(std::span<const double> values, Weights weights) {
  double sum = 0;
  for (std::size_t row = 0; row < values.size(); ++row) sum += weight_of(weights, row) * values[row];
  return sum / total_weight(weights, values.size());
}

std::vector<double> class_weights(Labels labels, Weights weights, std::size_t classes) {
  std::vector<double> sums(classes);
  for (std::size_t row = 0; row < labels.size(); ++row) sums[labels[row]] += weight_of(weights, row);
  return sums;
}

double one_row(Weights weights) {
  const auto rows = static_cast<double>(std::ranges::count_if(weights, [](double weight) { return weight > 0; }));
  return rows > 0 ? std::min(1.0, total_weight(weights, weights.size()) / rows) : 1;
}

std::vector<double> class_column(std::size_t which, Scores values, std::size_t rows) {
  std::vector<double> column(rows);
  const std::size_t width = rows > 0 ? values.size() / rows : 0;
  for (std::size_t row = 0; row < rows; ++row) column[row] = values[row * width + which];
  return column;
}

core::Labels against_rest(std::size_t which, Labels labels) {
  core::Labels sides(labels.size());
  std::ranges::transform(labels, sides.begin(), [&](std::size_t label) { return label == which ? 1 : 0; });
  return sides;
}

}  // namespace skewbench::stats
