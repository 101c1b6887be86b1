// Trees as the first models saved them: one answer in each node, and no shares.
#pragma once

#include <vector>

#include "tree.hpp"

namespace skewbench::trees {

struct ReleasedNode {
  Node node;
  double answer = 0;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(node.threshold, node.column, node.left, answer);
  }
};

// A saving archive gets an empty list.
template <class Archive>
std::vector<Tree> released_trees(Archive& archive) {
  std::vector<std::vector<ReleasedNode>> saved;
  archive(saved);
  std::vector<Tree> trees;
  for (const std::vector<ReleasedNode>& nodes : saved) {
    Tree& tree = trees.emplace_back();
    for (const auto& [node, answer] : nodes) {
      tree.nodes.emplace_back(node).answer = static_cast<std::uint32_t>(tree.answers.size());
      tree.answers.push_back(answer);
    }
  }
  return trees;
}

}  // namespace skewbench::trees
