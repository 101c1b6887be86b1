// Exact Shapley values of a sum of trees (TreeSHAP: Lundberg et al., Nature Machine Intelligence 2, 2020).
//
// The players are the source columns. At a cut on a column that is not known, a row goes both ways, in the shares in
// which the training rows did. A lookup on several columns is a player of its own, whose effect they share equally.
#pragma once

#include "host/parts.hpp"

namespace skewbench::effects {

// Whether the trees say how their training rows were shared out.
bool has_weights(const host::Parts& parts);

// For each sum, what the trees give if no column is known.
std::vector<double> expected_leaves(const host::Parts& parts);

// Adds to each row of `effects` those on the sum that `sums` names for it. `sources` gives each of the rows' columns
// its column in `effects`.
void add_tree_effects(const host::Parts& parts, std::span<const std::size_t> sources, const core::Matrix& rows,
                      std::span<const std::size_t> sums, core::Matrix& effects);

}  // namespace skewbench::effects
