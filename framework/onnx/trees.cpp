// Trees as one TreeEnsembleRegressor. It compares in double precision but answers in single, which is too coarse for
// the log-odds of a share near 1. So each sum has two targets: a coarse part that single precision holds exactly, and
// the rest.
#include <cmath>

#include "onnx/parts.hpp"

namespace skewbench::onnx {
namespace {

Value look_up_levels(Graph& graph, const Value& rows, const host::Lookup& lookup) {
  const Value codes = graph.columns(rows, {lookup.columns.begin(), lookup.columns.end()});
  const Value key = graph.apply("MatMul", {codes, graph.matrix({lookup.strides.begin(), lookup.strides.end()}, 1)});
  // The operator needs at least one key.
  Integers keys = lookup.keys.empty() ? Integers{0} : lookup.keys;
  Doubles values = lookup.values;
  values.resize(keys.size() + 1, lookup.otherwise);
  return graph.look_up(graph.find(graph.cast(key, Type::integer), std::move(keys)), values);
}

// A power of two, of which no sum of leaves is more than 2^23 times.
double coarse_unit(const std::vector<host::Tree>& trees) {
  double bound = 1e-30;
  for (const host::Tree& tree : trees) {
    const auto [least, greatest] = std::ranges::minmax(tree.answers.values);
    bound += std::max(-least, greatest);
  }
  return std::ldexp(1, std::ilogb(bound) - 22);
}

class TreeLists {
 public:
  explicit TreeLists(const host::Parts& parts)
      : sums_(static_cast<std::int64_t>(parts.sums())), unit_(coarse_unit(parts.trees)) {
    for (const host::Tree& tree : parts.trees) {
      spare_id_ = std::ssize(tree.nodes);
      for (std::uint32_t id = 0; id < tree.nodes.size(); ++id) {
        if (host::is_leaf(tree.nodes[id]))
          add_leaf(id, tree);
        else
          add_cut(id, tree.nodes[id]);
      }
      ++tree_;
    }
  }

  std::vector<Attribute> attributes() && {
    std::vector<Attribute> all;
    const auto add = [&](const char* name, auto& value) { all.push_back({name, std::move(value)}); };
    all.push_back({"n_targets", 2 * sums_});
    add("nodes_treeids", trees_);
    add("nodes_nodeids", ids_);
    add("nodes_modes", modes_);
    add("nodes_featureids", columns_);
    add("nodes_values_as_tensor", values_);
    add("nodes_falsenodeids", if_false_);
    add("nodes_truenodeids", if_true_);
    add("nodes_missing_value_tracks_true", gaps_);
    add("target_treeids", leaf_trees_);
    add("target_nodeids", leaf_ids_);
    add("target_ids", targets_);
    add("target_weights", answers_);
    return all;
  }

 private:
  void add_node(std::int64_t id, const char* mode, const sb_node& node, double value, std::int64_t if_false) {
    trees_.push_back(tree_);
    ids_.push_back(id);
    modes_.push_back(mode);
    columns_.push_back(node.column);
    values_.push_back(value);
    if_false_.push_back(if_false);
    if_true_.push_back(host::is_leaf(node) ? 0 : node.left + 1);
    gaps_.push_back(node.gap_right != 0 ? 1 : 0);
  }

  // A set of levels is a chain of tests that share their right child.
  void add_cut(std::int64_t id, const sb_node& node) {
    for (int level = 0; level < 32 && level <= node.threshold; ++level) {
      if ((node.also_right >> level & 1U) == 0) continue;
      add_node(id, "BRANCH_EQ", node, level, spare_id_);
      id = spare_id_++;
    }
    add_node(id, "BRANCH_GT", node, node.threshold, node.left);
  }

  void add_leaf(std::uint32_t id, const host::Tree& tree) {
    add_node(id, "LEAF", {}, 0, 0);
    const auto add_answer = [&](std::int64_t target, double answer) {
      leaf_trees_.push_back(tree_);
      leaf_ids_.push_back(id);
      targets_.push_back(target);
      answers_.push_back(static_cast<float>(answer));
    };
    auto sum = static_cast<std::int64_t>(tree.sum);
    for (const double answer : tree.answers.row(id)) {
      const double coarse = std::trunc(answer / unit_) * unit_;
      if (coarse != 0 || answers_.empty()) add_answer(sum, coarse);
      if (coarse != answer) add_answer(sums_ + sum, answer - coarse);
      ++sum;
    }
  }

  std::int64_t sums_;
  double unit_;
  std::int64_t tree_ = 0;
  std::int64_t spare_id_ = 0;

  Integers trees_, ids_, columns_, if_false_, if_true_, gaps_;
  std::vector<const char*> modes_;
  Doubles values_;

  Integers leaf_trees_, leaf_ids_, targets_;
  std::vector<float> answers_;
};

}  // namespace

Value sum_trees(Graph& graph, const Value& rows, const host::Parts& parts) {
  Values columns{rows};
  for (const host::Lookup& lookup : parts.lookups) columns.push_back(look_up_levels(graph, rows, lookup));
  const Value targets = graph.cast(
      graph.apply("TreeEnsembleRegressor", {graph.side_by_side(columns)}, TreeLists(parts).attributes()), Type::real);
  const auto half = [&](std::int64_t first) {
    Integers which(parts.sums());
    std::iota(which.begin(), which.end(), first);
    return graph.columns(targets, which);
  };
  return graph.apply("Add", {half(0), half(std::ssize(parts.intercepts))});
}

}  // namespace skewbench::onnx
