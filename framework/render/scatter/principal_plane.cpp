#include <cmath>
#include <numeric>

#include "core/random.hpp"
#include "render/scatter.hpp"

namespace skewbench::render {
namespace {

double dot_product(std::span<const double> one, std::span<const double> other) {
  return std::inner_product(one.begin(), one.end(), other.begin(), 0.0);
}

void add_multiple(std::span<double> sum, double factor, std::span<const double> term) {
  for (std::size_t j = 0; j < sum.size(); ++j) sum[j] += factor * term[j];
}

// Power iteration, which needs no covariance matrix and so takes any number of columns. It is slow only between
// components of about equal variance, and either of those makes as good a picture. The rows' squares must sum to 1.
std::vector<double> leading_axis(const core::Matrix& rows, core::Random& random) {
  std::vector<double> axis(rows.columns);
  for (double& value : axis) value = random.uniform() - 0.5;
  for (auto steps = std::clamp<std::size_t>(200'000'000 / rows.values.size(), 20, 500); steps > 0; --steps) {
    std::vector<double> next(rows.columns);
    for (std::size_t i = 0; i < rows.rows; ++i) add_multiple(next, dot_product(rows.row(i), axis), rows.row(i));
    const double length = std::sqrt(dot_product(next, next));
    for (double& value : next) value = length > 1e-18 ? value / length : 0;  // 0 where the rows span no more dimensions
    const bool settled = std::abs(dot_product(axis, next) - 1) < 1e-10;
    axis = std::move(next);
    if (settled) break;
  }
  return axis;
}

}  // namespace

PrincipalPlane::PrincipalPlane(core::Matrix rows) : centre(rows.columns) {
  for (std::size_t i = 0; i < rows.rows; ++i) add_multiple(centre, 1 / static_cast<double>(rows.rows), rows.row(i));
  for (std::size_t i = 0; i < rows.rows; ++i) add_multiple(rows.row(i), -1, centre);
  double size = 1e-300;
  for (const double value : rows.values) size = std::hypot(size, value);
  for (double& value : rows.values) value /= size;

  core::Random random(0);
  for (std::size_t index = 0; index < axes.size(); ++index) {
    axes[index] = leading_axis(rows, random);
    for (std::size_t i = 0; i < rows.rows; ++i) {
      const double along = dot_product(rows.row(i), axes[index]);
      shares[index] += along * along;
      add_multiple(rows.row(i), -along, axes[index]);
    }
  }
}

Point PrincipalPlane::place(std::span<const double> row) const {
  Point point;
  for (std::size_t j = 0; j < row.size(); ++j) {
    point.x += (row[j] - centre[j]) * axes[0][j];
    point.y += (row[j] - centre[j]) * axes[1][j];
  }
  return point;
}

}  // namespace skewbench::render
