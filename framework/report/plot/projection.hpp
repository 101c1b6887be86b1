// The plane of the two leading principal components of some rows.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "core/matrix.hpp"
#include "report/plot/canvas.hpp"

namespace skewbench::report {

class Projection {
 public:
  explicit Projection(const core::Matrix& rows);

  Point place(std::span<const double> row) const { return {along(axes_[0], row), along(axes_[1], row)}; }

  // The part of the variance that lies along axis 0 or 1.
  double share(std::size_t axis) const { return shares_.at(axis); }

 private:
  using Vector = std::vector<double>;

  double along(const Vector& axis, std::span<const double> row) const;
  double find_axis(const core::Matrix& rows, std::size_t index);

  Vector mean_;
  std::array<Vector, 2> axes_;  // of length 1, or 0 where the rows span fewer dimensions
  std::array<double, 2> shares_{};
};

}  // namespace skewbench::report
