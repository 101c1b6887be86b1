// Numbers as they cross the plugin boundary.
#pragma once

#include <boost/align/aligned_allocator.hpp>
#include <span>
#include <vector>

#include "core/dataset.hpp"

namespace skewbench::core {

// Row-major, with the first row on a 64-byte boundary.
struct Matrix {
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::vector<double, boost::alignment::aligned_allocator<double, 64>> values;

  Matrix() = default;
  Matrix(std::size_t row_count, std::size_t column_count)
      : rows(row_count), columns(column_count), values(row_count * column_count) {}

  std::span<double> row(std::size_t index) { return std::span(values).subspan(index * columns, columns); }
  std::span<const double> row(std::size_t index) const { return std::span(values).subspan(index * columns, columns); }
  bool operator==(const Matrix&) const = default;
};

// Labelled rows that are ready for a method: finite numbers only.
struct Samples {
  Matrix x;
  Labels y;
  std::size_t classes = 2;

  // These rows, with room to append `more`.
  Samples select(const Rows& chosen, std::size_t more = 0) const {
    Samples result{Matrix(0, x.columns), Labels(chosen.size()), classes};
    result.x.rows = chosen.size();
    result.x.values.reserve((chosen.size() + more) * x.columns);
    for (std::size_t i = 0; i < chosen.size(); ++i) {
      result.x.values.insert(result.x.values.end(), x.row(chosen[i]).begin(), x.row(chosen[i]).end());
      result.y[i] = y[chosen[i]];
    }
    return result;
  }

  bool operator==(const Samples&) const = default;
  void fields(auto& visit) { visit(x.rows, x.columns, x.values, y, classes); }
};

}  // namespace skewbench::core
