// A grown tree, and the way of rows down it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "rows.hpp"

namespace skewbench::trees {

// A leaf leads to itself, so that a row may take more steps than it needs.
struct Node {
  double threshold = std::numeric_limits<double>::infinity();  // the greatest value that goes left
  std::uint32_t column = 0;
  std::uint32_t left = 0;    // the right child follows the left one
  std::uint32_t answer = 0;  // of a leaf: where its numbers start in Tree::answers
  float share = 0;           // of the weight that the tree learnt from; 0 throughout if that is not known

  bool is_leaf() const { return threshold == std::numeric_limits<double>::infinity(); }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(threshold, column, left, answer, share);
  }
};

struct Tree {
  std::vector<Node> nodes;      // the root is first, and children come after their parent
  std::vector<double> answers;  // Rows::width() for a leaf; leaves may share theirs

  template <class Archive>
  void serialize(Archive& archive) {
    archive(nodes, answers);
  }
};

// For each row, the Node::answer of the leaf that it reaches.
void find_answers(const Tree& tree, RowList rows, std::span<std::uint32_t> places);

// Row after row, the sums of the answers that it gets, taken in the trees' order. Their size gives the width.
void sum_leaves(std::span<const Tree> trees, RowList rows, std::span<double> sums, std::size_t threads);

// Whether a row of this many columns is sure to reach a leaf, with `width` answers between `lowest` and `highest`.
bool is_sound(const Tree& tree, std::size_t columns, std::size_t width, double lowest, double highest);

}  // namespace skewbench::trees
