// Which column is the label, and which of its values is positive.
#pragma once

#include "core/dataset.hpp"
#include "data/grid.hpp"

namespace skewbench::data {

// Fills in the data set's labels, row numbers and class names, and takes rows without a label out of the grid.
// Notes the label's column in `origin`.
void read_labels(Grid& grid, const std::string& positive, core::Dataset& dataset, Origin& origin);

}  // namespace skewbench::data
