// Last rows that sum up the others.
#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "core/finding.hpp"

namespace skewbench::data {

class Grid;

// Takes them out of the grid. Their label is a sum too, which must not pass for a class or a count.
void drop_totals(Grid& grid, std::size_t target, core::Findings& findings);

void note_totals(core::Findings& findings, std::size_t rows, std::size_t first_line);

// Tells such a row by its numbers, whatever it is called.
class ColumnSums {
 public:
  explicit ColumnSums(std::size_t width) : sums_(width), largest_(width) {}

  // A NaN is passed over.
  void add(std::span<const double> row) {
    ++rows_;
    for (std::size_t j = 0; j < row.size(); ++j) {
      if (std::isnan(row[j])) continue;
      sums_[j] += row[j];
      largest_[j] = std::max(largest_[j], std::abs(row[j]));
    }
  }

  // Whether half of its numbers are sums, as a spreadsheet would round them. A sum that some row reaches, or one of a
  // few rows, is too easily met by chance.
  bool are_in(std::span<const double> row) const {
    std::size_t sums = 0;
    std::size_t others = 0;
    for (std::size_t j = 0; j < row.size() && rows_ >= 10 && others <= sums + row.size() - j; ++j) {
      if (std::isnan(row[j]) || row[j] == 0) continue;
      const bool equal = std::abs(row[j] - sums_[j]) <= std::max(0.005, 1e-4 * std::abs(sums_[j]));
      sums += equal && std::abs(row[j]) > 3 * largest_[j] ? 1 : 0;
      others += equal ? 0 : 1;
    }
    return sums > 0 && sums >= others;
  }

 private:
  std::size_t rows_ = 0;
  std::vector<double> sums_;
  std::vector<double> largest_;
};

}  // namespace skewbench::data
