// The rows that --holdout sets aside for testing: those with a value in a column, or those of a second file.
#pragma once

#include "data/grid.hpp"

namespace skewbench::data {

// Adds the rows of the holdout's file, whose columns are matched with the grid's by name, or else by position.
void append_holdout(Grid& grid, Loaded& loaded);

// Marks the rows. Refuses a holdout that leaves nothing to test, or a class with nothing to train on.
void take_holdout(const Grid& grid, Loaded& loaded);

// Gives a category of the holdout the spelling that the training rows have, as predict would, and counts the new ones.
void match_held_out_levels(Grid& grid, std::size_t column, Loaded& loaded);

// Says so if a column that is used otherwise has two or three values such as train and test.
void advise_holdout(const Grid& grid, Loaded& loaded);

}  // namespace skewbench::data
