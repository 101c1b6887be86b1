// The column of --weights. A row of weight 0 counts as often as a row that is not there, so it is left out.
#pragma once

#include "data/grid.hpp"

namespace skewbench::data {

// Before the classes are counted. Refuses a table that has no other rows.
void drop_weightless_rows(Grid& grid, Loaded& loaded);

// Fills in the data set's weights and the spec's, once the grid has only the rows that stay.
void take_weights(const Grid& grid, Loaded& loaded);

// Refuses a cell that is no weight. `place` is `file:line: column "name"`.
[[noreturn]] void refuse_weight(std::string_view place, std::string_view text, const formats::NumberStyle& style);

void note_weightless(core::Findings& findings, const std::string& column, std::size_t rows, std::size_t first_line);

}  // namespace skewbench::data
