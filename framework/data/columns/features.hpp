// Which columns are features, and whether each is a number or a category.
#pragma once

#include "data/grid.hpp"

namespace skewbench::data {

// Fills in the spec's features and the data set's columns, and leaves numbers or indices of levels in their cells.
void infer_features(Grid& grid, Loaded& loaded);

// Moves those cells into the data set, which ends the grid's use.
void move_features(Grid& grid, Loaded& loaded);

}  // namespace skewbench::data
