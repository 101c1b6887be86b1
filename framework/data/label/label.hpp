// Which column is the label, and which rows are positive.
#pragma once

#include "data/grid.hpp"

namespace skewbench::data {

// Which column is the label, and which others might be.
struct Target {
  std::size_t column = 0;
  std::string reason{};               // why it was chosen, where that is a guess
  std::vector<std::size_t> rivals{};  // other plausible columns, the likeliest first
  bool doubtful = false;              // the first of those is as likely
};

// Whether a name is one of the things that people predict, such as churn.
bool suggests_outcome(std::string_view name);

// `classes` are those that the options name. Refuses a table in which no column stands out.
Target find_target(const Grid& grid, const Names& classes);

// A sentence that names the rivals, after a blank. Empty if there are none.
std::string offer_rivals(const Grid& grid, const std::vector<std::size_t>& rivals);

// Fills in the spec's label and the data set's labels, row numbers and class names. Takes rows of totals, and those
// without a label, out of the grid.
void take_labels(Grid& grid, Loaded& loaded);

// A class that was over-sampled was the rare one. A doubt, if that is now the negative class and no option says so.
void doubt_resampled_class(Loaded& loaded);

}  // namespace skewbench::data
