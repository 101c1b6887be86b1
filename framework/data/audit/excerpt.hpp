// A bounded sample of a data set's rows, with each column's values ranked and counted by class.
#pragma once

#include <array>
#include <functional>

#include "data/audit/contrast.hpp"

namespace skewbench::data::audit {

using ByClass = std::array<double, 2>;  // by side of a contrast

inline double total(const ByClass& count) { return count[0] + count[1]; }

// A column's value in a row of the data set; NaN for a gap.
using ValueOf = std::function<double(std::uint32_t row)>;

ValueOf feature_values(const core::Dataset& dataset, std::size_t column);

// The same number for equal hashes, and for next to no others.
inline double hash_value(std::uint64_t hash) { return static_cast<double>(hash >> 11); }

struct Ranked {
  std::vector<double> values;   // the different ones, rising
  std::vector<ByClass> counts;  // of each value, and then of the gaps
  core::Rows codes;             // each row's place in `counts`

  std::uint32_t gap() const { return values.size(); }
  bool is_whole() const;

  // The chance that a positive has a higher value than a negative. Gaps count as the highest.
  double auc() const;

  // The value that this share of a class's values lies below.
  double quantile(int label, double share) const;

  // Whether a class's values end abruptly. Their range is 1.25 times that of the middle 80% if they are spread evenly,
  // and about twice if normally.
  bool is_even(int label) const;
};

Ranked rank(const Sides& labels, const core::Rows& rows, const ValueOf& cell);

// The values in the rows from 0 to `count`.
std::vector<double> list_values(std::size_t count, const ValueOf& cell);

// For each value, the place of the first that equals it. A gap equals no other.
core::Rows first_alike(const std::vector<double>& values);

// Given the first row of each row's group, the first of its group and class.
core::Rows first_of_class(const core::Dataset& dataset, const core::Rows& leaders);

// About `most` of the rows, in their order, with up to a third from the rarer class. Rows of one unit are taken
// together, and by default a unit is a short run of neighbours. Only then is the commoner class thinned, row by row, so
// that the drawing makes no rows seem to share their label.
core::Rows draw(const Sides& labels, const core::Rows& rows, std::size_t most, const ValueOf& unit = {});

// The i-th of a sequence that is spread evenly over `rows` wherever it stops.
std::uint32_t probe(const core::Rows& rows, std::size_t i);

struct Excerpt {
  // Of those rows that are on a side.
  Excerpt(Contrast of, core::Rows from, const ValueOf& unit = {});

  Ranked rank(const ValueOf& cell) const { return audit::rank(contrast, rows, cell); }
  std::size_t size() const { return rows.size(); }
  bool is_partial() const { return rows.size() < source.size(); }
  int rare() const { return sizes[1] <= sizes[0] ? 1 : 0; }

  Contrast contrast;
  const core::Dataset* dataset;
  core::Rows source;  // the rows that it was drawn from
  core::Rows rows;
  core::Labels labels;  // their sides
  ByClass sizes{};
  ByClass weights{};            // how many rows of the source each row stands for
  std::vector<Ranked> columns;  // the first features: all of them, unless the table is very wide
};

}  // namespace skewbench::data::audit
