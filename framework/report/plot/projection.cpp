#include "report/plot/projection.hpp"

#include <cmath>
#include <numeric>

#include "core/random.hpp"

namespace skewbench::report {
namespace {

double dot(std::span<const double> a, std::span<const double> b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

// To length 1, with its largest entry positive. Gives the length before.
double normalize(std::vector<double>& vector) {
  const double largest = std::ranges::max(vector, {}, [](double value) { return std::abs(value); });
  if (largest == 0) return 0;
  for (double& value : vector) value /= largest;  // so that no square overflows
  const double length = std::sqrt(dot(vector, vector));
  for (double& value : vector) value /= length;
  return std::abs(largest) * length;
}

}  // namespace

Projection::Projection(const core::Matrix& rows) : mean_(rows.columns), axes_{mean_, mean_} {
  for (std::size_t i = 0; i < rows.rows; ++i)
    for (std::size_t j = 0; j < rows.columns; ++j) mean_[j] += rows.row(i)[j] / static_cast<double>(rows.rows);
  double total = 0;
  for (std::size_t i = 0; i < rows.rows; ++i)
    for (std::size_t j = 0; j < rows.columns; ++j) total += std::pow(rows.row(i)[j] - mean_[j], 2);
  for (std::size_t axis = 0; total > 0 && axis < std::min<std::size_t>(2, rows.columns); ++axis)
    shares_[axis] = find_axis(rows, axis) / total;
}

double Projection::along(const Vector& axis, std::span<const double> row) const {
  double sum = 0;
  for (std::size_t j = 0; j < axis.size(); ++j) sum += axis[j] * (row[j] - mean_[j]);
  return sum;
}

// Power iteration, which needs no covariance matrix and so takes any number of columns. It is slow only between
// components of about equal variance, and either of those makes as good a picture. Gives the axis's sum of squares.
double Projection::find_axis(const core::Matrix& rows, std::size_t index) {
  const std::size_t steps = std::clamp<std::size_t>(1'000'000'000 / rows.values.size(), 20, 500);
  core::Random random(index);
  Vector axis(rows.columns);
  for (double& value : axis) value = random.uniform() - 0.5;
  normalize(axis);
  double squares = 0;
  for (std::size_t step = 0; step < steps; ++step) {
    Vector next(rows.columns);
    for (std::size_t i = 0; i < rows.rows; ++i) {
      const std::span<const double> row = rows.row(i);
      const double weight = along(axis, row);
      for (std::size_t j = 0; j < row.size(); ++j) next[j] += weight * (row[j] - mean_[j]);
    }
    const double whole = normalize(next);
    const double shared = dot(next, axes_[0]);  // 0 while the first axis is sought
    for (std::size_t j = 0; j < next.size(); ++j) next[j] -= shared * axes_[0][j];
    const double left = normalize(next);
    if (left < 1e-9) return 0;
    squares = whole * left;
    if (dot(std::exchange(axis, next), next) > 1 - 1e-12) break;
  }
  axes_[index] = axis;
  return squares;
}

}  // namespace skewbench::report
