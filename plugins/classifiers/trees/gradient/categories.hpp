// The features of a category, or of a cross of several (Micci-Barreca 2001; Prokhorenkova et al. 2018).
#pragma once

#include <cstdint>
#include <vector>

#include "features.hpp"

namespace skewbench::trees::gradient {

// The training rows, sorted into the combinations of levels that they have.
struct Cells {
  Cross cross;
  double key_limit = 0;               // no row has a key this large, in training or later
  std::vector<double> keys;           // of each cell, ascending
  std::vector<std::uint32_t> of_row;  // the cell

  std::size_t size() const { return keys.size(); }
};

Cells cells_of(const Examples& examples, std::uint32_t column);
Cells crossed(const Cells& cells, const Cells& category);

// The commonest levels have a bin each, and all others share the next.
Feature level_feature(const Examples& examples, const Cells& cells);
Bins training_levels(const Examples& examples, const Cells& cells);

// Rates and counts have so many bins.
inline constexpr std::size_t statistic_bins = 32;

// How many training rows a cell has. A training row does not count its own group, as a new row could not.
Feature count_feature(const Examples& examples, const Cells& cells);
Bins training_counts(const Examples& examples, const Cells& cells, const Sequence& sequence);

// The share of one class among a cell's training rows. A row that learns sees the groups before its own, and a row that
// judges sees all that learn. So no row sees its own label, and none a label that is held out.
Feature rate_feature(const Examples& examples, const Cells& cells, std::size_t label);
Bins training_rates(const Examples& examples, const Cells& cells, std::size_t label, const Sequence& sequence,
                    const Part& part);

// The pairs and triples of categories that say more about the label together than apart.
std::vector<Cells> find_crosses(const Examples& examples, const std::vector<Cells>& categories,
                                const Sequence& sequence);

}  // namespace skewbench::trees::gradient
