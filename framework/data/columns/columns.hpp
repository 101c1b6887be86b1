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

// Whether a column that mixes numbers and words holds names of things: 428 beside V57, or 4D SEDAN beside 2D COUPE.
bool holds_codes(const Grid& grid, std::size_t column, const Profile& profile);

// Whether numbers of one width with leading zeros, such as 0742, are codes and no padded measurements.
bool holds_padded_codes(const Grid& grid, std::size_t column, const Profile& profile);

// Turns the words of columns such as 17.5% or $1,187.69 into numbers, if they have one of these roles. False if
// there are none.
bool read_amounts(Grid& grid, const std::vector<Profile>& profiles, std::initializer_list<Role> roles, Loaded& loaded);

struct Range {
  std::size_t missing = 0;
  double lowest = HUGE_VAL;
  double highest = -HUGE_VAL;

  void add(double value) {
    missing += std::isnan(value) ? 1 : 0;
    lowest = std::min(lowest, value);  // a NaN as the second argument is passed over
    highest = std::max(highest, value);
  }
};

// As people make codes up: -1, -9, 99, 777, 999.9. The wild ones, from 99 in size, are seldom a column's true end.
bool looks_made_up(double code);
inline bool is_wild_code(double code) { return std::abs(code) >= 99 && looks_made_up(code); }

// Makes gaps of the numbers that clearly stand for "missing". Gives each feature's range in the training rows after
// that.
std::vector<Range> blank_codes(Grid& grid, Loaded& loaded);

// Says which features are constant, have gaps or are categories. Refuses a table in which nothing varies.
void summarize_features(const Grid& grid, const std::vector<Range>& ranges, Loaded& loaded);

}  // namespace skewbench::data
