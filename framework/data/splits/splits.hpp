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

// For --holdout COLUMN=VALUE: marks the rows, so that nothing is inferred from them but the kinds of the columns.
void mark_holdout(Grid& grid, Loaded& loaded);

// Leaves each category with the levels of the other rows.
void forget_held_out_levels(Grid& grid, Loaded& loaded);

// Adds the holdout file's labelled rows to a grid whose features are settled, as `predict` would read them. Gives the
// text of their times.
Names append_holdout(Grid& grid, Loaded& loaded);

// Holds the marked rows against the others. Refuses a holdout with nothing to test.
void take_holdout(const Grid& grid, Loaded& loaded);

// A doubt, if a column that --holdout does not name has two or three values such as train and test.
void advise_holdout(const Grid& grid, Loaded& loaded);

}  // namespace skewbench::data
