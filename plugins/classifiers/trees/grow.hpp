// The one learner: CART (Breiman, Friedman, Olshen and Stone 1984) with the Gini index and no pruning. On one side of a
// cut, let W be the weight of the rows, and P the sum of the products of every two classes' weights. It takes the cut
// with the least
//
//   P / W on the left  +  P / W on the right,
//
// and among equals the first column tried and its lowest cut. The threshold lies midway between the node's two nearest
// values. Weights are whole numbers, whose sums are exact in any order, so a tree is the same at every SIMD level.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "builder.hpp"
#include "draws.hpp"
#include "table.hpp"

namespace skewbench::trees {

struct Shape {
  std::size_t max_depth = SIZE_MAX;
  std::size_t min_leaf = 1;
  std::size_t features = SIZE_MAX;  // columns to try at a node; more are tried while none can be cut
  bool shuffled = true;             // whether they are tried in random order

  bool joins_runs() const { return min_leaf == 1; }
};

// The rows of a table that one tree learns from. A row's weight is its units times the worth of its class.
struct TreeRows {
  std::vector<std::int32_t> rows;
  std::vector<std::int32_t> units;  // 0 leaves a row out; a class has fewer than 2^31
  std::vector<std::size_t> edges;   // each class's first place, and then the number of rows
  std::vector<double> worth;
};

// A node whose rows are still to be split.
struct Branch {
  std::uint32_t node = 0;
  std::size_t depth = 0;
  std::size_t first = 0;  // in Workspace::rows
  std::size_t spare = 0;  // there too: where the right child's rows will go
  std::size_t count = 0;
  std::size_t first_strand = 0;  // in Workspace::strands
  std::size_t classes = 0;       // that have rows here
};

// Memory that serves one tree after another, so that a node allocates nothing.
struct Workspace {
  static constexpr std::size_t group = 3;  // columns that one pass over a node's rows reads

  // A histogram is all 0 between uses. The padding keeps equal bins of two of them out of one cache set.
  using Histogram = std::array<std::int32_t, 2 * most_bins + 80>;
  struct alignas(64) Histograms {
    std::array<Histogram, group> of_column{};
  };
  std::vector<Histograms> histograms;  // of each strand

  std::vector<std::int32_t> rows, units;  // two stacks in each: a right child goes to the one that its parent is not in
  std::vector<std::uint32_t> columns;
  std::vector<Branch> waiting;
  std::vector<Strand> strands;  // of those that wait, in their order
  TreeBuilder tree;
};

// The table is that of these rows.
Tree grow(const Rows& rows, const Table& table, const TreeRows& sample, const Shape& shape, Draws& draws,
          Workspace& workspace);

}  // namespace skewbench::trees
