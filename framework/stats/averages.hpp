// Means and spreads over folds.
#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <vector>

namespace skewbench::stats {

inline double mean(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / values.size();
}

// Of those that are numbers.
inline double median(std::vector<double> values) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  std::ranges::sort(values);
  return values.empty() ? NAN : (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

// The median distance from the median.
inline double median_deviation(const std::vector<double>& values) {
  const double middle = median(values);
  std::vector<double> distances(values.size());
  std::ranges::transform(values, distances.begin(), [&](double value) { return std::abs(value - middle); });
  return median(distances);
}

// With n - 1 in the denominator. Equal values have no spread, whatever rounding does to their mean.
inline double standard_deviation(std::span<const double> values) {
  if (std::ranges::all_of(values, [&](double value) { return value == values.front(); })) return 0;
  const double centre = mean(values);
  double squares = 0;
  for (const double value : values) squares += (value - centre) * (value - centre);
  return std::sqrt(squares / (values.size() - 1));
}

}  // namespace skewbench::stats
