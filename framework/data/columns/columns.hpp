// Which columns are features, and whether each is a number or a category.
#pragma once

#include "data/grid.hpp"

namespace skewbench::data {

// Fills in the spec's features and the data set's columns, and leaves numbers or indices of levels in their cells.
void infer_features(Grid& grid, Loaded& loaded);

// Moves those cells into the data set, which ends the grid's use.
void move_features(Grid& grid, Loaded& loaded);

// Whether a column is meant as numbers, so that any other word in it is a fault.
bool holds_numbers(const Grid& grid, std::size_t column, const Profile& profile);

// Turns the words of columns such as 17.5% or $1,187.69 into numbers. False if there are none.
bool read_amounts(Grid& grid, const std::vector<Profile>& profiles, Loaded& loaded);

struct Range {
  std::size_t missing = 0;
  double lowest = HUGE_VAL;
  double highest = -HUGE_VAL;
};
std::vector<Range> ranges_of(const core::Dataset& dataset);

// Says which features are constant, have gaps or are categories. Refuses a table in which nothing varies, naming
// `source`.
void summarize_features(Loaded& loaded, const std::string& source);

// Names the numbers that seem to stand for "missing".
void note_codes(core::Dataset& dataset, const std::vector<Range>& ranges);

}  // namespace skewbench::data
