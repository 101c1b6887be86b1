#include "effects/tree_shap.hpp"

#include <doctest/doctest.h>

#include <bit>
#include <stdexcept>

#include "core/random.hpp"

namespace skewbench::effects {
namespace {

// Five columns come from four features. Two lookups follow: one of feature 3, and one that crosses 2 and 3.
const std::vector<std::size_t> sources{0, 1, 1, 2, 3};
const std::vector<std::size_t> player_of_column{0, 1, 1, 2, 3, 3, 4};
constexpr std::size_t features = 4;
constexpr std::size_t players = 5;

host::Tree random_tree(core::Random& random, std::size_t cuts, std::size_t sum, std::size_t width) {
  host::Tree tree{sum, {sb_node{0, 1, 0, 0, 0, 0}}, core::Matrix(2 * cuts + 1, width)};
  while (tree.nodes.size() < tree.answers.rows) {
    sb_node& node = tree.nodes[tree.nodes.size() - 1 - random.index(std::min<std::size_t>(tree.nodes.size(), 4))];
    if (!host::is_leaf(node)) continue;
    const auto small = [&](std::size_t count) { return static_cast<std::uint32_t>(random.index(count)); };
    node = {1.0 * small(4), node.weight, small(7), static_cast<std::uint32_t>(tree.nodes.size()), small(4), small(2)};
    const double right = random.index(8) == 0 ? 0 : node.weight * random.uniform();
    for (const double weight : {node.weight - right, right}) tree.nodes.push_back({0, weight, 0, 0, 0, 0});
  }
  for (double& answer : tree.answers.values) answer = random.uniform() - 0.5;
  return tree;
}

double expectation(const host::Parts& parts, const host::Tree& tree, std::span<const double> row, std::size_t sum,
                   unsigned known, std::size_t at = 0) {
  const sb_node& node = tree.nodes[at];
  if (host::is_leaf(node)) return sum - tree.sum < tree.answers.columns ? tree.answers.row(at)[sum - tree.sum] : 0;
  double right = node.weight > 0 ? tree.nodes[node.left + 1].weight / node.weight : 0.5;
  if ((known >> player_of_column[node.column] & 1U) != 0) right = host::goes_right(node, parts.value(row, node.column));
  return (1 - right) * expectation(parts, tree, row, sum, known, node.left) +
         right * expectation(parts, tree, row, sum, known, node.left + 1);
}

std::vector<double> brute_force(const std::vector<double>& worth) {
  std::vector<double> values(players);
  for (unsigned known = 0; known + 1 < worth.size(); ++known) {
    const double size = std::popcount(known);
    const double orders = std::tgamma(size + 1) * std::tgamma(players - size) / std::tgamma(players + 1);
    for (std::size_t p = 0; p < players; ++p) values[p] += orders * (worth[known | 1U << p] - worth[known]);
  }
  return {values[0], values[1], values[2] + values[4] / 2, values[3] + values[4] / 2};
}

TEST_CASE("tree effects equal Shapley values by brute force, with gaps, sets of levels, crosses and classes") {
  core::Random random(1);
  for (std::size_t cuts = 0; cuts < 30; ++cuts) {
    host::Parts parts{sources.size(), {0, 0, 0}};
    parts.lookups = {{{4}, {1}, {0, 2}, {3, 1}, 0}, {{3, 4}, {1, 5}, {0, 6, 7, 12, 18}, {1, 2, 3, 4, 1}, 0}};
    parts.trees = {random_tree(random, cuts, 0, 3), random_tree(random, cuts / 2, 1, 1)};
    core::Matrix rows(40, sources.size());
    std::vector<std::size_t> sums(rows.rows);
    for (double& value : rows.values) value = static_cast<double>(random.index(5));
    for (std::size_t i = 0; i < rows.rows; i += 3) rows.row(i)[0] = NAN;
    for (std::size_t& sum : sums) sum = random.index(3);

    core::Matrix effects(rows.rows, features);
    add_tree_effects(parts, sources, rows, sums, effects);
    for (std::size_t i = 0; i < rows.rows; ++i) {
      std::vector<double> worth(1U << players);
      for (unsigned known = 0; known < worth.size(); ++known)
        for (const host::Tree& tree : parts.trees)
          worth[known] += expectation(parts, tree, rows.row(i), sums[i], known);
      REQUIRE(expected_leaves(parts)[sums[i]] == doctest::Approx(worth.front()).epsilon(1e-12));
      const std::vector<double> expected = brute_force(worth);
      for (std::size_t k = 0; k < features; ++k)
        REQUIRE(effects.row(i)[k] == doctest::Approx(expected[k]).epsilon(1e-12));
    }
  }
}

TEST_CASE("a tree that would lead a row astray is refused") {
  const auto describe = [](std::vector<sb_node> nodes) {
    const std::vector<double> values(nodes.size());
    const sb_matrix answers{values.data(), values.size(), 1};
    host::collect_parts(2, 1, [&](const sb_parts& parts) { parts.tree(parts.context, 0, nodes.data(), &answers); });
  };
  CHECK_NOTHROW(describe({{0, 1, 1, 1, 0, 0}, {}, {}}));
  CHECK_THROWS_AS(describe({{0, 1, 2, 1, 0, 0}, {}, {}}), std::invalid_argument);
  CHECK_THROWS_AS(describe({{0, 1, 1, 2, 0, 0}, {}, {}}), std::invalid_argument);
  CHECK_THROWS_AS(describe({{0, 1, 1, 1, 0, 0}, {0, 1, 1, 1, 0, 0}, {}}), std::invalid_argument);
}

}  // namespace
}  // namespace skewbench::effects
