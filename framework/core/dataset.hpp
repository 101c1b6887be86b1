// A labelled table as it was read: not yet imputed, encoded or scaled.
#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <span>
#include <string>
#include <vector>

#include "core/finding.hpp"

namespace skewbench::core {

// Indices of rows, from 0.
using Rows = std::vector<std::uint32_t>;

// Each row's class, from 0. Of two classes, 1 is the positive one.
using Labels = std::vector<std::uint8_t>;

inline constexpr std::size_t most_classes = 100;

// How many scores a row has: one margin settles two classes, and more have a score each.
inline std::size_t score_width(std::size_t classes) { return classes > 2 ? classes : 1; }

inline std::vector<std::size_t> class_sizes(std::span<const std::uint8_t> labels, std::size_t classes) {
  std::vector<std::size_t> sizes(classes);
  for (const std::uint8_t label : labels) ++sizes[label];
  return sizes;
}

// The classes by falling size, and in their own order where sizes are equal.
inline Labels largest_first(std::span<const std::size_t> sizes) {
  Labels classes(sizes.size());
  std::iota(classes.begin(), classes.end(), 0);
  std::ranges::stable_sort(classes, std::greater(), [&](std::uint8_t label) { return sizes[label]; });
  return classes;
}

inline std::size_t count_positives(std::span<const std::uint8_t> labels) {
  return static_cast<std::size_t>(std::count(labels.begin(), labels.end(), 1));
}

inline constexpr std::size_t most_indicators = 100;

struct Column {
  std::string name;
  std::vector<std::string> levels;  // a category's values; empty for a numeric column
  bool one_hot = false;             // keeps its indicators, however many levels it has

  bool categorical() const { return !levels.empty(); }

  // Whether a method sees one number for it, learnt from the labels, in place of an indicator for each level.
  bool target_encoded() const { return levels.size() > most_indicators && !one_hot; }

  void fields(auto& visit) { visit(name, levels); }
};

struct Dataset {
  std::string name;
  std::vector<Column> columns;  // the features
  std::vector<double> values;   // row-major; NaN where missing; a category is its index in `levels`
  Labels labels;
  std::vector<std::string> classes{"0", "1"};  // each label's name; "not X" stands for several
  std::vector<double> weights;                 // each row's; empty where all are 1

  std::vector<std::uint32_t> row_numbers;  // each row's number among the file's data rows, from 1
  std::vector<std::uint32_t> groups;       // each row's group, from 0; empty without a group column
  std::vector<std::uint32_t> folds;        // the given fold that tests each row, from 0; empty if none are given
  std::vector<double> times;               // each row's, on any rising scale; empty without a time column
  std::vector<std::uint8_t> held_out;      // 1 for a row that is only ever tested; empty without a holdout
  bool fill_gaps = false;                  // a method is not told which numbers were missing
  bool groups_found = false;  // the audit made the groups, so the splits must make do with however few there are

  std::string target;  // the label's column
  Findings findings;

  std::size_t rows() const { return labels.size(); }
  double weight(std::size_t index) const { return weights.empty() ? 1 : weights[index]; }
  std::size_t class_count() const { return classes.size(); }
  std::size_t positives() const { return count_positives(labels); }
  // The most columns that a method can see.
  std::size_t encoded_width() const {
    std::size_t width = 0;
    for (const Column& column : columns)
      width += column.categorical() && !column.target_encoded() ? column.levels.size() : 1;
    return width;
  }
  Rows all_rows() const {
    Rows indices(rows());
    std::iota(indices.begin(), indices.end(), 0);
    return indices;
  }
  std::span<const double> row(std::size_t index) const {
    return std::span(values).subspan(index * columns.size(), columns.size());
  }
};

}  // namespace skewbench::core
