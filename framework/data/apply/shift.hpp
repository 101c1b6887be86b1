// A broken feed: a column of a later table that is blank, unknown or on another scale in nearly all rows.
// Honest drift moves some rows, or all of them a little, and passes.
#pragma once

#include "data/columns/columns.hpp"

namespace skewbench::data {

// Gives each feature that varies its `usual`, from a bounded sample of the training rows.
void measure_usual(const Grid& grid, const core::Dataset& dataset, const std::vector<Range>& ranges, TableSpec& spec);

class ShiftCheck {
 public:
  explicit ShiftCheck(const TableSpec& spec);

  // A row's features. A category that is none of the spec's levels is unknown.
  void add(std::span<const double> values);

  core::Findings doubts() const;

 private:
  struct Counts {
    std::size_t blank = 0;
    std::size_t unknown = 0;
    std::size_t zero = 0;
    std::size_t small = 0;
    std::size_t large = 0;
    std::size_t beyond = 0;           // the floor or the ceiling
    std::vector<std::size_t> levels;  // as far as the spec has their shares
  };

  // Each gives what follows `Column "c"`, or nothing.
  std::string scale_fault(const Usual& usual, const Counts& counts) const;
  std::string loss_fault(const Usual& usual, const Counts& counts, bool is_segment) const;

  const TableSpec& spec_;
  std::vector<Counts> counts_;
  std::size_t rows_ = 0;
};

}  // namespace skewbench::data
