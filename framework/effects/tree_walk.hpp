// The Shapley values of one tree.
#pragma once

#include <array>

#include "host/parts.hpp"

namespace skewbench::effects {

// Of a node's weight, what goes to this child. It is never 0.
double share_of(const host::Tree& tree, const sb_node& parent, std::uint32_t child);

struct TreeEffects {
  std::vector<std::size_t> players;  // those that the tree cuts
  core::Matrix values;               // a row for each of them, and a column for each row that was asked about
};

// Keeps its memory from one tree to the next.
class TreeWalk {
 public:
  // For each column that trees cut, `players` has its player and `values` a row. `sums` has the one to explain for each
  // row.
  TreeWalk(std::span<const std::size_t> players, const core::Matrix& values, std::span<const std::size_t> sums)
      : players_(players), values_(values), sums_(sums), paths_(players.size()) {}

  TreeEffects effects(const host::Tree& tree, const core::Rows& rows);

 private:
  // So many rows go through a tree side by side.
  static constexpr std::size_t lanes = 16;
  using Lanes = std::array<double, lanes>;

  // One player, on the way to the present node.
  struct Path {
    double share = 1;  // z
    Lanes failed{};    // 1 - o
    Lanes effect{};
    std::size_t cuts = 0;
    const host::Tree* last_tree = nullptr;
  };

  struct Point {
    double place = 0;
    double weight = 0;
  };

  static std::vector<Point> gauss_legendre(std::size_t count);
  std::span<Lanes> at_depth(std::vector<Lanes>& stack, std::size_t depth) const;
  void survey(std::uint32_t at, std::size_t depth, std::size_t players);
  void visit(std::uint32_t at, std::size_t depth);
  void descend(const sb_node& node, std::uint32_t child, const Lanes& other_way, std::size_t depth);

  std::span<const std::size_t> players_;
  const core::Matrix& values_;
  std::span<const std::size_t> sums_;
  std::vector<Path> paths_;

  // Of the present tree.
  const host::Tree* tree_ = nullptr;
  std::vector<std::size_t> in_tree_;
  std::size_t depth_ = 0;
  std::size_t most_players_ = 0;  // on one path
  std::vector<Point> points_;
  std::vector<Lanes> products_;  // for each depth and point
  std::vector<Lanes> leaf_sums_;
  std::array<std::uint32_t, lanes> rows_{};
};

}  // namespace skewbench::effects
