// The one learner: CART (Breiman, Friedman, Olshen and Stone 1984) with the Gini index and no pruning. With n and p the
// weights of the negatives and positives on one side of a cut, it takes the cut with the least
//
//   n·p / (n + p) on the left  +  n·p / (n + p) on the right,
//
// and among equals the first column tried and its lowest cut. The threshold lies midway between the node's two nearest
// values. Weights are whole numbers, whose sums are exact in any order, so a tree is the same at every SIMD level.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "draws.hpp"
#include "table.hpp"
#include "tree.hpp"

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
  std::size_t negatives = 0;
  std::array<double, 2> worth{1, 1};
};

// A node whose rows are still to be split.
struct Branch {
  std::uint32_t node = 0;
  std::size_t depth = 0;
  std::size_t first = 0;  // in Workspace::rows
  std::size_t count = 0;
  std::size_t negatives = 0;
  std::array<std::int32_t, 2> units{};
};

// Memory that serves one tree after another, so that a node allocates nothing.
struct Workspace {
  static constexpr std::size_t group = 3;  // columns that one pass over a node's rows reads

  // A histogram is all 0 between uses. The padding keeps equal bins of two of them out of one cache set.
  using Histogram = std::array<std::int32_t, most_bins + 80>;
  alignas(64) std::array<std::array<Histogram, group>, 3> histograms{};  // of the two classes' units, and of rows

  std::vector<std::int32_t> rows, units, right_rows, right_units;
  std::vector<std::uint32_t> columns;
  std::vector<Branch> waiting;
  Tree nodes;
};

// A leaf's answer is the positives' share of its weight.
Tree grow(const Table& table, const TreeRows& sample, const Shape& shape, Draws& draws, Workspace& workspace);

}  // namespace skewbench::trees
