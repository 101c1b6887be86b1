// Which column is the label, and each row's class.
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

// Refuses a table in which no column stands out.
Target find_target(const Grid& grid, const Options& options);

// A sentence that names the rivals, after a blank. Empty if there are none.
std::string offer_rivals(const Grid& grid, const std::vector<std::size_t>& rivals);

// Fills in the spec's label and the data set's labels, row numbers and class names. Takes rows of totals, and those
// without a label or of weight 0, out of the grid.
void take_labels(Grid& grid, Loaded& loaded);

// Warns of each of many classes that a holdout leaves untrained, or that has a single row. Refuses a holdout that
// leaves only one.
void note_untrained_classes(core::Dataset& dataset, std::string_view source);

// A class that was over-sampled was the rare one. A doubt, if that is now the negative class and no option says so.
void doubt_resampled_class(Loaded& loaded);

}  // namespace skewbench::data
