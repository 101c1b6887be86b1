// What decides which rows are tested: folds, groups, times and a holdout.
#pragma once

#include "data/grid.hpp"

namespace skewbench::data {

// Folds keep the order of their numbers or names, so that fold 3 in the results is fold 3 in the file.
core::Rows read_folds(const Grid& grid, std::size_t column);

// Refuses a group that the given folds split.
core::Rows read_groups(const Grid& grid, std::size_t column, const core::Rows& folds);

// `held_out` has the times of the last rows, where those are from a holdout's file.
void take_times(const Grid& grid, const Names& held_out, Loaded& loaded);

// For --holdout COLUMN=VALUE.
void mark_holdout(const Grid& grid, Loaded& loaded);

// Adds the holdout file's labelled rows to a grid whose features are settled, as `predict` would read them. Gives the
// text of their times.
Names append_holdout(Grid& grid, Loaded& loaded);

// Refuses a holdout that leaves a class with nothing to train on.
void check_holdout(const Grid& grid, const core::Dataset& dataset);

// Says so if a column that no option names has two or three values such as train and test.
void advise_holdout(const Grid& grid, Loaded& loaded);

}  // namespace skewbench::data
