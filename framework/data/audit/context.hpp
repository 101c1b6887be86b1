// What the audit needs of a file beyond its data set.
#pragma once

#include "data/audit/audit.hpp"
#include "data/grid.hpp"

namespace skewbench::data::audit {

// Call it while the grid has all its cells. The grid and `loaded` must outlive the result.
Context context_of(const Grid& grid, const Loaded& loaded);

}  // namespace skewbench::data::audit
