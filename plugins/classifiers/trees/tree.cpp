#include "tree.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <skewbench/sdk/threads.hpp>
#include <utility>

namespace skewbench::trees {
namespace {

constexpr std::size_t team = 8;
constexpr std::size_t steps = 4;

// A team of rows takes a few steps side by side, so that their loads overlap; then those at a leaf drop out. No branch
// depends on a row.
void descend(const Node* nodes, RowList rows, std::span<std::uint32_t> reached, std::span<std::uint32_t> moving) {
  std::ranges::fill(reached, 0);
  std::iota(moving.begin(), moving.end(), 0);
  for (std::size_t count = rows.size(), kept = 0; count > 0; count = std::exchange(kept, 0)) {
    std::fill_n(&moving[count], team, moving[count - 1]);
    for (std::size_t first = 0; first < count; first += team) {
      std::array<const double*, team> values;
      std::array<std::size_t, team> at;
#pragma GCC unroll 8
      for (std::size_t i = 0; i < team; ++i) {
        values[i] = rows[moving[first + i]];
        at[i] = reached[moving[first + i]];
      }
#pragma GCC unroll 8
      for (std::size_t step = 0; step < steps; ++step) {
#pragma GCC unroll 8
        for (std::size_t i = 0; i < team; ++i) {
          const Node& node = nodes[at[i]];
          at[i] = node.left + (values[i][node.column] > node.threshold);
        }
      }
#pragma GCC unroll 8
      for (std::size_t i = 0; i < team; ++i) reached[moving[first + i]] = at[i];
    }
    for (const std::uint32_t row : moving.first(count)) {
      moving[kept] = row;
      kept += nodes[reached[row]].left != reached[row];
    }
  }
}

// Calls work(row, place) with the Node::answer of each row's leaf.
template <class Work>
void for_each_answer(const Tree& tree, RowList rows, std::vector<std::uint32_t>& scratch, Work work) {
  const Node* nodes = tree.nodes.data();
  if (tree.nodes.size() == 3) {
    const Node root = nodes[0];
    const std::array places{nodes[1].answer, nodes[2].answer};
    for (std::size_t row = 0; row < rows.size(); ++row) work(row, places[rows[row][root.column] > root.threshold]);
    return;
  }
  scratch.resize(2 * rows.size() + team);
  descend(nodes, rows, std::span(scratch).first(rows.size()), std::span(scratch).subspan(rows.size()));
  for (std::size_t row = 0; row < rows.size(); ++row) work(row, nodes[scratch[row]].answer);
}

void add_tree(const Tree& tree, RowList rows, std::vector<std::uint32_t>& scratch, std::size_t width, double* sums) {
  const double* answers = tree.answers.data();
  if (width == 1)
    return for_each_answer(tree, rows, scratch, [&](std::size_t row, std::size_t at) { sums[row] += answers[at]; });
  for_each_answer(tree, rows, scratch, [&](std::size_t row, std::size_t at) {
    for (std::size_t k = 0; k < width; ++k) sums[row * width + k] += answers[at + k];
  });
}

// A block of rows stays in the cache from tree to tree. It grows with the trees, which must each be fetched for it.
std::size_t block_for(const Tree& tree) { return std::clamp<std::size_t>(tree.nodes.size(), 256, 16384); }

}  // namespace

void find_answers(const Tree& tree, RowList rows, std::span<std::uint32_t> places) {
  std::vector<std::uint32_t> scratch;
  for (std::size_t first = 0; first < rows.size(); first += block_for(tree)) {
    const std::size_t count = std::min(block_for(tree), rows.size() - first);
    const std::span part = places.subspan(first, count);
    for_each_answer(tree, rows.subspan(first, count), scratch,
                    [&](std::size_t row, std::uint32_t at) { part[row] = at; });
  }
}

void sum_leaves(std::span<const Tree> trees, RowList rows, std::span<double> sums, std::size_t threads) {
  std::ranges::fill(sums, 0);
  if (trees.empty() || rows.empty()) return;
  const std::size_t width = sums.size() / rows.size();
  const std::size_t workers = std::min(threads, 1 + rows.size() * trees.size() / 50'000);
  const std::size_t block = block_for(trees[0]);
  parallel_for(workers, [&](std::size_t worker) {
    std::vector<std::uint32_t> scratch;
    const std::size_t end = rows.size() * (worker + 1) / workers;
    for (std::size_t first = rows.size() * worker / workers; first < end; first += block) {
      const RowList part = rows.subspan(first, std::min(block, end - first));
      for (const Tree& tree : trees) add_tree(tree, part, scratch, width, &sums[first * width]);
    }
  });
}

bool is_sound(const Tree& tree, std::size_t columns, std::size_t width, double lowest, double highest) {
  const std::size_t size = tree.nodes.size();
  for (std::size_t i = 0; i < size; ++i) {
    const Node& node = tree.nodes[i];
    const bool sound = node.is_leaf() ? node.left == i && node.answer + width <= tree.answers.size()
                                      : node.left > i && node.left < size - 1 && std::isfinite(node.threshold);
    if (!sound || node.column >= columns || !(node.share >= 0 && node.share <= 1)) return false;
  }
  return size > 0 && std::ranges::all_of(tree.answers, [&](double one) { return lowest <= one && one <= highest; });
}

}  // namespace skewbench::trees
