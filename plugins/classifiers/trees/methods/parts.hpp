// The tree methods' models as the plain parts of export/1.
#pragma once

#include <cmath>
#include <numeric>
#include <skewbench/sdk.hpp>

#include "../gradient/model.hpp"
#include "../tree.hpp"

namespace skewbench::trees {

inline void describe_tree(const Parts& parts, const Tree& tree, Index width) {
  std::vector<sb_node> nodes;
  Matrix answers = Matrix::Zero(std::ssize(tree.nodes), width);
  for (const Node& node : tree.nodes) {
    if (node.is_leaf()) answers.row(std::ssize(nodes)) = VectorView(&tree.answers[node.answer], width);
    nodes.push_back({node.threshold, node.share, node.column, node.is_leaf() ? 0 : node.left, 0, 0});
  }
  parts.tree(nodes, answers);
}

// The column that stands for a feature: a number's own, or for a cross one that looks its bin up.
inline std::uint32_t describe_feature(const Parts& parts, const gradient::Feature& feature) {
  const auto& [columns, strides] = feature.source;
  if (feature.is_number()) return columns[0];
  const std::vector<std::int64_t> whole_strides(strides.begin(), strides.end());
  // The host's keys are made of codes, and a cross's of digits.
  const double shift = gradient::Cross::digit(0) * std::accumulate(strides.begin(), strides.end(), 0.0);
  std::vector<std::int64_t> keys(feature.steps.size());
  std::ranges::transform(feature.steps, keys.begin(), [&](double key) { return std::llround(key - shift); });
  const std::vector<double> bins(feature.bin_of_step.begin(), feature.bin_of_step.end());
  return parts.lookup(
      {columns.data(), whole_strides.data(), columns.size(), keys.data(), bins.data(), keys.size(), bins[keys.size()]});
}

inline sb_node describe_fork(const gradient::Fork& fork, const gradient::Feature& feature, std::uint32_t column) {
  const gradient::Cut& cut = fork.cut;
  if (!feature.is_number())
    return {static_cast<double>(cut.last_left), fork.share, column, fork.left, cut.also_right, 0};
  const std::vector<double>& steps = feature.steps;
  const double threshold = cut.last_left < steps.size() ? steps[cut.last_left] : HUGE_VAL;
  const bool gap_right = cut.goes_right(std::ranges::lower_bound(steps, feature.gap) - steps.begin());
  return {threshold, fork.share, column, fork.left, 0, gap_right};
}

inline void describe_ensemble(const Parts& parts, const gradient::Ensemble& ensemble) {
  std::vector<std::uint32_t> columns;
  columns.reserve(ensemble.features.size());
  for (const gradient::Feature& feature : ensemble.features) columns.push_back(describe_feature(parts, feature));
  for (std::size_t index = 0; index < ensemble.trees.size(); ++index) {
    const gradient::BinTree& tree = ensemble.trees[index];
    std::vector<sb_node> nodes(tree.size());
    Matrix answers = Matrix::Zero(std::ssize(tree), 1);
    for (Index at = 0; at < answers.rows(); ++at) {
      const gradient::Fork& fork = tree[at];
      if (fork.left == at) {
        nodes[at].weight = fork.share;
        answers(at, 0) = fork.answer;
      } else {
        nodes[at] = describe_fork(fork, ensemble.features[fork.cut.feature], columns[fork.cut.feature]);
      }
    }
    parts.tree(nodes, answers, static_cast<Index>(index % ensemble.width));
  }
}

}  // namespace skewbench::trees
