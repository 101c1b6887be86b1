// Which rows are positive.
#pragma once

#include "data/grid.hpp"

namespace skewbench::data {

// Fills in the spec's label and the data set's labels, row numbers and class names. Takes rows of totals, and those
// without a label, out of the grid.
void take_labels(Grid& grid, Loaded& loaded);

}  // namespace skewbench::data
