// Gaussian nodes that each have their own centre and their own width in every feature.
#pragma once

#include <cstddef>
#include <skewbench/numerics/selection.hpp>

namespace skewbench::numerics {

// Rows in blocks of `selection_block`. Within a block, the values of one feature lie together.
struct BlockedRows {
  const float* values;
  std::size_t rows;  // a whole number of blocks
  std::size_t features;

  constexpr std::size_t place(std::size_t row, std::size_t feature) const {
    return (row / selection_block * features + feature) * selection_block + row % selection_block;
  }
};

// `shapes` holds one node after another, each as a scale for every feature and then an offset for every feature.
// Writes one column of exp(-sum_j (scale_j x_j - offset_j)^2) after another. A row's value does not depend on its
// place.
void node_columns(const BlockedRows& x, const float* shapes, std::size_t nodes, float* columns);

}  // namespace skewbench::numerics
