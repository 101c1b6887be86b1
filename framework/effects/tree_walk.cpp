// On the way to a leaf, let z be the product of a player's shares, and o be 1 if the row passes all its cuts. If each
// player is known with chance t, the leaf counts for its answer times the product of their z + (o - z) t. A Shapley
// value is the integral over t of a player's derivative (Owen 1972), so player i gets from this leaf
//
//   the integral from 0 to 1 of   answer * product(t) * (o_i - z_i) / (z_i + (o_i - z_i) t).
//
// That is a polynomial, which Gauss-Legendre quadrature sums exactly. Products go down the tree and sums of leaves
// come up, so a row costs nodes * depth / 2, where the paper's algorithm costs leaves * depth^2.
#include "effects/tree_walk.hpp"

#include <cmath>
#include <numbers>
#include <utility>

namespace skewbench::effects {

double share_of(const host::Tree& tree, const sb_node& parent, std::uint32_t child) {
  const double both = tree.nodes[parent.left].weight + tree.nodes[parent.left + 1].weight;
  return both > 0 ? std::max(tree.nodes[child].weight / both, 1e-15) : 0.5;
}

// On [0, 1], and exact below the degree 2 * count. Newton's method finds the roots of Legendre's polynomial.
std::vector<TreeWalk::Point> TreeWalk::gauss_legendre(std::size_t count) {
  const auto n = static_cast<unsigned>(count);
  const auto slope = [n](double x) { return n * (x * std::legendre(n, x) - std::legendre(n - 1, x)) / (x * x - 1); };
  std::vector<Point> points(count);
  for (unsigned i = 0; i < n; ++i) {
    double x = std::cos(std::numbers::pi * (i + 0.75) / (n + 0.5));
    for (int step = 0; step < 6; ++step) x -= std::legendre(n, x) / slope(x);
    points[i] = {(1 + x) / 2, 1 / ((1 - x * x) * slope(x) * slope(x))};
  }
  return points;
}

TreeEffects TreeWalk::effects(const host::Tree& tree, const core::Rows& rows) {
  tree_ = &tree;
  in_tree_.clear();
  depth_ = most_players_ = 0;
  survey(0, 0, 0);
  if (const std::size_t count = (most_players_ + 1) / 2; count != points_.size()) points_ = gauss_legendre(count);
  products_.resize((depth_ + 1) * points_.size());
  leaf_sums_.resize(products_.size());
  for (Lanes& product : at_depth(products_, 0)) product.fill(1);

  core::Matrix found(in_tree_.size(), rows.size());
  for (std::size_t first = 0; first < rows.size(); first += lanes) {
    for (std::size_t i = 0; i < lanes; ++i) rows_[i] = rows[std::min(first + i, rows.size() - 1)];
    visit(0, 0);
    for (std::size_t p = 0; p < in_tree_.size(); ++p) {
      const Lanes effect = std::exchange(paths_[in_tree_[p]].effect, {});
      std::copy_n(effect.begin(), std::min(lanes, rows.size() - first), &found.row(p)[first]);
    }
  }
  return {in_tree_, std::move(found)};
}

std::span<TreeWalk::Lanes> TreeWalk::at_depth(std::vector<Lanes>& stack, std::size_t depth) const {
  return std::span(stack).subspan(depth * points_.size(), points_.size());
}

void TreeWalk::survey(std::uint32_t at, std::size_t depth, std::size_t players) {
  const sb_node& node = tree_->nodes[at];
  depth_ = std::max(depth_, depth);
  most_players_ = std::max(most_players_, players);
  if (host::is_leaf(node)) return;
  const std::size_t player = players_[node.column];
  if (std::exchange(paths_[player].last_tree, tree_) != tree_) in_tree_.push_back(player);
  if (paths_[player].cuts++ == 0) ++players;
  for (const std::uint32_t child : {node.left, node.left + 1}) survey(child, depth + 1, players);
  --paths_[player].cuts;
}

// From the products at this depth, leaves there the sum over the node's leaves of answer * product.
void TreeWalk::visit(std::uint32_t at, std::size_t depth) {
  const sb_node& node = tree_->nodes[at];
  const std::span<Lanes> sums = at_depth(leaf_sums_, depth);
  if (host::is_leaf(node)) {
    Lanes answers;
    for (std::size_t i = 0; i < lanes; ++i) answers[i] = tree_->answers.row(at)[sums_[rows_[i]] - tree_->sum];
    for (std::size_t q = 0; q < sums.size(); ++q) {
      const Lanes product = at_depth(products_, depth)[q];
      for (std::size_t i = 0; i < lanes; ++i) sums[q][i] = answers[i] * product[i];
    }
    return;
  }
  Lanes right;
  for (std::size_t i = 0; i < lanes; ++i) right[i] = host::goes_right(node, values_.row(node.column)[rows_[i]]);
  std::ranges::fill(sums, Lanes{});
  descend(node, node.left, right, depth);
  for (double& lane : right) lane = 1 - lane;
  descend(node, node.left + 1, right, depth);
}

// The player's factor changes here, so the leaves below give it the new ratio in place of the old.
void TreeWalk::descend(const sb_node& node, std::uint32_t child, const Lanes& other_way, std::size_t depth) {
  Path& path = paths_[players_[node.column]];
  const double share = share_of(*tree_, node, child);
  const double old_z = path.share;
  const double z = path.share *= share;
  const Lanes failed_before = path.failed;
  Lanes passes;
  Lanes fails_here;
  for (std::size_t i = 0; i < lanes; ++i) {
    fails_here[i] = (1 - failed_before[i]) * other_way[i];
    path.failed[i] += fails_here[i];
    passes[i] = 1 - path.failed[i];
  }

  for (std::size_t q = 0; q < points_.size(); ++q) {
    const double t = points_[q].place;
    const double undo = 1 / (old_z + (1 - old_z) * t);
    const double if_passes = (z + (1 - z) * t) * undo;
    const double if_fails = z * (1 - t) * undo;
    Lanes product = at_depth(products_, depth)[q];
    for (std::size_t i = 0; i < lanes; ++i)
      product[i] *= passes[i] * if_passes + fails_here[i] * if_fails + failed_before[i] * share;
    at_depth(products_, depth + 1)[q] = product;
  }
  visit(child, depth + 1);

  Lanes effect = path.effect;
  for (std::size_t q = 0; q < points_.size(); ++q) {
    const auto [t, weight] = points_[q];
    const double old_ratio = (1 - old_z) / (old_z + (1 - old_z) * t);
    const double if_passes = weight * ((1 - z) / (z + (1 - z) * t) - old_ratio);
    const double if_fails = weight * (-1 / (1 - t) - old_ratio);
    const Lanes below = at_depth(leaf_sums_, depth + 1)[q];
    Lanes& sum = at_depth(leaf_sums_, depth)[q];
    for (std::size_t i = 0; i < lanes; ++i) {
      effect[i] += below[i] * (passes[i] * if_passes + fails_here[i] * if_fails);
      sum[i] += below[i];
    }
  }
  path.effect = effect;
  path.share = old_z;
  path.failed = failed_before;
}

}  // namespace skewbench::effects
