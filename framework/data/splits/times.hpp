// The column that puts the rows in order of time.
#pragma once

#include "data/grid.hpp"

namespace skewbench::data {

// As 202401. Such numbers are in order as they are, and some would pass for a day in another order.
bool is_year_and_month(double number);

// `held_out` has the times of the last rows, where those are from a holdout's file.
void take_times(const Grid& grid, const Names& held_out, Loaded& loaded);

}  // namespace skewbench::data
