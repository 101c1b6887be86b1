#include "effects/tree_shap.hpp"

#include <map>

#include "effects/tree_walk.hpp"

namespace skewbench::effects {
namespace {

// Who stands behind each column that trees cut.
struct Players {
  Players(const host::Parts& parts, std::span<const std::size_t> sources) {
    std::map<std::vector<std::size_t>, std::size_t> known;
    const auto add = [&](std::vector<std::size_t> own) {
      std::ranges::sort(own);
      const auto [entry, is_new] = known.try_emplace(own, features.size());
      if (is_new) features.push_back(std::move(own));
      of_column.push_back(entry->second);
    };
    for (const std::size_t source : sources) add({source});
    for (const host::Lookup& lookup : parts.lookups) {
      std::vector<std::size_t> crossed(lookup.columns.size());
      std::ranges::transform(lookup.columns, crossed.begin(), [&](std::uint32_t column) { return sources[column]; });
      add(std::move(crossed));
    }
  }

  std::vector<std::size_t> of_column;
  std::vector<std::vector<std::size_t>> features;  // of each player
};

// The tree's different cuts, unless there are too many for rows to agree in all of them often.
std::optional<std::vector<sb_node>> few_cuts(const host::Tree& tree) {
  constexpr std::size_t most = 10;
  const auto test = [](const sb_node& node) {
    return std::tuple(node.column, node.threshold, node.also_right, node.gap_right);
  };
  std::vector<sb_node> cuts;
  for (const sb_node& node : tree.nodes) {
    if (host::is_leaf(node) || std::ranges::count(cuts, test(node), test) > 0) continue;
    if (cuts.size() == most) return std::nullopt;
    cuts.push_back(node);
  }
  return cuts;
}

// Rows that go the same way at every cut have the same effects, so one can stand for all. In a symmetric tree there
// are only as many kinds of row as leaves.
struct Kinds {
  core::Rows examples;
  core::Rows of_row;
};

Kinds kinds_of(const host::Tree& tree, const core::Rows& rows, const core::Matrix& values,
               std::span<const std::size_t> sums) {
  Kinds kinds{{}, core::Rows(rows.size())};
  const auto cuts = few_cuts(tree);
  if (!cuts) {
    kinds.examples = rows;
    std::iota(kinds.of_row.begin(), kinds.of_row.end(), 0);
    return kinds;
  }
  core::Rows ways(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) ways[i] = sums[rows[i]] - tree.sum;
  for (const sb_node& cut : *cuts) {
    const std::span<const double> column = values.row(cut.column);
    for (std::size_t i = 0; i < rows.size(); ++i) ways[i] = 2 * ways[i] + host::goes_right(cut, column[rows[i]]);
  }
  core::Rows kind_of_way(tree.answers.columns << cuts->size(), UINT32_MAX);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (kind_of_way[ways[i]] == UINT32_MAX) {
      kind_of_way[ways[i]] = kinds.examples.size();
      kinds.examples.push_back(rows[i]);
    }
    kinds.of_row[i] = kind_of_way[ways[i]];
  }
  return kinds;
}

}  // namespace

bool has_weights(const host::Parts& parts) {
  return std::ranges::all_of(parts.trees,
                             [](const host::Tree& tree) { return tree.nodes.size() == 1 || tree.nodes[0].weight > 0; });
}

std::vector<double> expected_leaves(const host::Parts& parts) {
  std::vector<double> sums(parts.sums());
  for (const host::Tree& tree : parts.trees) {
    std::vector<double> reached(tree.nodes.size(), 1);
    for (std::size_t at = 0; at < tree.nodes.size(); ++at) {
      const sb_node& node = tree.nodes[at];
      if (host::is_leaf(node)) {
        for (std::size_t k = 0; k < tree.answers.columns; ++k)
          sums[tree.sum + k] += reached[at] * tree.answers.row(at)[k];
      } else {
        for (const std::uint32_t child : {node.left, node.left + 1})
          reached[child] = reached[at] * share_of(tree, node, child);
      }
    }
  }
  return sums;
}

void add_tree_effects(const host::Parts& parts, std::span<const std::size_t> sources, const core::Matrix& rows,
                      std::span<const std::size_t> sums, core::Matrix& effects) {
  const Players players(parts, sources);
  core::Matrix values(players.of_column.size(), rows.rows);
  for (std::size_t column = 0; column < values.rows; ++column)
    for (std::size_t i = 0; i < rows.rows; ++i) values.row(column)[i] = parts.value(rows.row(i), column);

  TreeWalk walk(players.of_column, values, sums);
  core::Matrix by_player(players.features.size(), rows.rows);
  std::map<std::pair<std::size_t, std::size_t>, core::Rows> rows_of_sums;  // by a tree's first sum and their number
  for (const host::Tree& tree : parts.trees) {
    const auto [entry, is_new] = rows_of_sums.try_emplace({tree.sum, tree.answers.columns});
    core::Rows& concerned = entry->second;
    for (std::uint32_t i = 0; is_new && i < rows.rows; ++i)
      if (sums[i] >= tree.sum && sums[i] < tree.sum + tree.answers.columns) concerned.push_back(i);

    const Kinds kinds = kinds_of(tree, concerned, values, sums);
    const TreeEffects found = walk.effects(tree, kinds.examples);
    for (std::size_t p = 0; p < found.players.size(); ++p) {
      const std::span<double> totals = by_player.row(found.players[p]);
      const std::span<const double> of_kind = found.values.row(p);
      for (std::size_t i = 0; i < concerned.size(); ++i) totals[concerned[i]] += of_kind[kinds.of_row[i]];
    }
  }

  for (std::size_t player = 0; player < by_player.rows; ++player) {
    const std::vector<std::size_t>& features = players.features[player];
    for (const std::size_t feature : features)
      for (std::size_t i = 0; i < rows.rows; ++i)
        effects.row(i)[feature] += by_player.row(player)[i] / static_cast<double>(features.size());
  }
}

}  // namespace skewbench::effects
