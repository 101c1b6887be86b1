// The covariance S of a set of rows, as its principal axes.
#pragma once

#include <skewbench/sdk/types.hpp>

namespace skewbench::shared {

// S = axes' diag(deviations)^2 axes, but for the eigenvalues that were dropped.
struct Spread {
  Matrix axes;         // orthonormal rows, exactly 0 in a constant feature
  Row deviations;      // along each axis
  Matrix coordinates;  // of each row on the axes, from the mean

  Index rank() const { return axes.rows(); }
};

// Keeps the eigenvalues of the unbiased covariance that are above `tolerance` times the largest.
Spread spread_of(const Matrix& rows, double tolerance);

}  // namespace skewbench::shared
