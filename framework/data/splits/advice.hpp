// Columns that seem meant to split the rows, though no option says so.
#pragma once

#include "data/grid.hpp"

namespace skewbench::data {

void advise_time(const Grid& grid, const std::vector<Profile>& profiles, Loaded& loaded);

// For a column of two or three values such as train and test.
void advise_holdout(const Grid& grid, Loaded& loaded);

}  // namespace skewbench::data
