// Columns of numbers that also hold words: slips, amounts, thousands, or a decimal mark of their own.
#pragma once

#include "data/grid.hpp"

namespace skewbench::data {

// Whether a column is meant as numbers, so that any other word in it is a fault.
bool holds_numbers(const Grid& grid, std::size_t column, const Profile& profile);

// Turns the words of columns such as 17.5% or $1,187.69 into numbers. False if there are none.
bool read_amounts(Grid& grid, const std::vector<Profile>& profiles, Loaded& loaded);

}  // namespace skewbench::data
