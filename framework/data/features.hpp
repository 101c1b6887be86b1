// Which columns are features, and whether each is a number or a category.
#pragma once

#include "core/dataset.hpp"
#include "data/grid.hpp"

namespace skewbench::data {

// Moves the grid's cells into the data set's columns and values. Gives the file's column behind each feature.
std::vector<std::size_t> take_features(Grid& grid, core::Dataset& dataset);

}  // namespace skewbench::data
