#include "pipeline/weights.hpp"

namespace skewbench::pipeline {

std::vector<double> fitting_weights(const core::Samples& rows, std::vector<double> weights, const Recipe& recipe,
                                    bool resamples) {
  if (weights.empty() && recipe.weight == 1) return {};
  weights.resize(rows.y.size(), 1);
  std::vector<double> totals(rows.classes);
  for (std::size_t row = 0; row < weights.size(); ++row) totals[rows.y[row]] += weights[row];

  std::vector<double> factors(rows.classes, 1);
  if (resamples) {
    const std::vector<std::size_t> sizes = core::class_sizes(rows.y, rows.classes);
    for (std::size_t label = 0; label < sizes.size(); ++label) {
      if (sizes[label] > 0) factors[label] = static_cast<double>(sizes[label]) / totals[label];
      totals[label] = static_cast<double>(sizes[label]);
    }
  }
  if (recipe.weight) {
    factors[1] *= *recipe.weight;
  } else {
    const double level = rows.classes == 2 ? totals[0] : std::ranges::max(totals);
    for (std::size_t label = 0; label < totals.size(); ++label)
      if (totals[label] > 0) factors[label] *= level / totals[label];
  }
  for (std::size_t row = 0; row < weights.size(); ++row) weights[row] *= factors[rows.y[row]];
  return weights;
}

}  // namespace skewbench::pipeline
