// The rows that --holdout sets aside for testing: those with a value in a column, or those of a second file.
#pragma once

#include "data/grid.hpp"

namespace skewbench::data {

// Marks the rows with the value.
void mark_holdout(const Grid& grid, Loaded& loaded);

// Adds the file's labelled rows to a grid whose features are settled, as `predict` would read them. Gives the text of
// their times.
Names append_holdout(Grid& grid, Loaded& loaded);

// Refuses a holdout that leaves a class with nothing to train on.
void check_holdout(const Grid& grid, const core::Dataset& dataset);

}  // namespace skewbench::data
