// The columns that give each row's fold and group.
#pragma once

#include "data/grid.hpp"

namespace skewbench::data {

// Folds keep the order of their numbers or names, so that fold 3 in the results is fold 3 in the file.
core::Rows read_folds(const Grid& grid, std::size_t column);

// Refuses a group that the given folds split.
core::Rows read_groups(const Grid& grid, std::size_t column, const core::Rows& folds);

}  // namespace skewbench::data
