// A feature turns a row into one byte, its bin, and trees read nothing else.
//
// A number's thresholds lie midway between neighbouring values of a sample of the rows, at up to 255 of its quantiles.
// The sample has at most 16,384 rows of each class, so on a large table the bins are fine where the rare rows are.
// A category, or a cross of several, looks its bin up in a table.
#pragma once

#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "examples.hpp"

namespace skewbench::trees::gradient {

inline constexpr std::size_t most_bins = 256;

// One a row. Vectors are read whole, so spare bytes follow the last.
using Bins = std::vector<std::uint8_t>;
inline constexpr std::size_t spare_bins = 64;

// One category, or several taken together. Each combination of their levels has a key.
struct Cross {
  std::vector<std::uint32_t> columns;
  std::vector<double> strides;  // the key is the sum of each column's digit times its stride

  // A gap is a level like any other, and so is -1, which stands for those that training lacks.
  static constexpr std::size_t further_digits = 2;
  static double digit(double code) { return std::isnan(code) ? 0 : code + further_digits; }

  double key(const double* row) const {
    double sum = 0;
    for (std::size_t i = 0; i < columns.size(); ++i) sum += digit(row[columns[i]]) * strides[i];
    return sum;
  }
};

struct Feature {
  Cross source;    // a number is one column without a stride
  double gap = 0;  // what a number's gap counts as

  // Ascending. A number's bin is the count of those below it; a cross's key is looked for among them.
  std::vector<double> steps;
  std::vector<std::uint8_t> bin_of_step;  // of a cross, and last that of any other key

  bool is_number() const { return source.strides.empty(); }
  bool has_gap_bin() const;  // which is then the first
  bool is_sound(std::size_t columns) const;

  void find_bins(RowList rows, std::uint8_t* bins) const;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(source.columns, source.strides, gap, steps, bin_of_step);
  }
};

// Gaps get a bin of their own if the rows have any, and otherwise count as the median.
Feature number_feature(const Rows& rows, std::size_t column);

}  // namespace skewbench::trees::gradient
