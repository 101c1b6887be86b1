#include "model.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <skewbench/sdk/threads.hpp>

#include "passes.hpp"

namespace skewbench::trees::gradient {

std::unique_ptr<Shortcut> shortcut_of(const BinTree& tree, std::size_t rows) {
  if (rows < 4 * stretch) return nullptr;
  auto shortcut = std::make_unique<Shortcut>();
  std::vector<Cut>& cuts = shortcut->cuts;
  std::vector<std::size_t> cut_of(tree.size());
  for (std::size_t i = 0; i < tree.size(); ++i) {
    if (tree[i].left == i) continue;
    cut_of[i] = std::ranges::find(cuts, tree[i].cut) - cuts.begin();
    if (cut_of[i] == cuts.size()) cuts.push_back(tree[i].cut);
    if (std::size_t{1} << cuts.size() > Shortcut::keys) return nullptr;
  }
  for (std::size_t key = 0; key >> cuts.size() == 0; ++key) {
    std::size_t at = 0;
    while (tree[at].left != at) at = tree[at].left + (key >> (cuts.size() - 1 - cut_of[at]) & 1);
    shortcut->leaf_of_key[key] = static_cast<std::uint8_t>(at);
  }
  return shortcut;
}

void Ensemble::score(RowList rows, std::span<double> scores) const {
  std::vector<std::unique_ptr<Shortcut>> shortcuts(trees.size());
  for (std::size_t t = 0; t < trees.size(); ++t) shortcuts[t] = shortcut_of(trees[t], rows.size());
  parallel_for((rows.size() + stretch - 1) / stretch, [&](std::size_t index) {
    const std::size_t first = index * stretch;
    const std::size_t count = std::min(stretch, rows.size() - first);
    Bins bins(features.size() * count + spare_bins);
    std::vector<const std::uint8_t*> of_feature;
    for (const Feature& feature : features) {
      of_feature.push_back(&bins[of_feature.size() * count]);
      feature.find_bins(rows.subspan(first, count), &bins[(of_feature.size() - 1) * count]);
    }
    const std::span sums = scores.subspan(first * width, count * width);
    std::ranges::fill(sums, 0);
    Leaves leaves;
    for (std::size_t t = 0; t < trees.size(); ++t) {
      const BinTree& tree = trees[t];
      find_leaves(tree, shortcuts[t].get(), of_feature, 0, count, leaves);
      double* own = &sums[t % width];
#pragma GCC unroll 4
      for (std::size_t i = 0; i < count; ++i) own[i * width] += tree[leaves[i]].answer;
    }
  });
}

bool Ensemble::is_sound(std::size_t columns) const {
  for (const BinTree& tree : trees) {
    for (std::size_t i = 0; i < tree.size(); ++i) {
      const auto& [cut, left, share, answer] = tree[i];
      const bool leads_on = left > i && left < tree.size() - 1 && cut.feature < features.size();
      if ((left != i && !leads_on) || cut.also_right >> named_bins != 0) return false;
      if (std::isnan(answer) || std::abs(answer) > largest_step || !(share >= 0 && share <= 1)) return false;
    }
    if (tree.empty()) return false;
  }
  return !trees.empty() && width > 0 && width <= most_classes && trees.size() % width == 0 &&
         std::ranges::all_of(features, [&](const Feature& feature) { return feature.is_sound(columns); });
}

Ensemble ensemble_of(std::vector<BinTree> trees, std::span<const Feature> features, std::size_t width) {
  constexpr std::uint32_t unused = UINT32_MAX;
  std::vector<std::uint32_t> places(features.size(), unused);
  std::vector<Feature> used;
  for (BinTree& tree : trees) {
    for (std::size_t i = 0; i < tree.size(); ++i) {
      if (tree[i].left == i) continue;
      std::uint32_t& feature = tree[i].cut.feature;
      if (places[feature] == unused) {
        places[feature] = static_cast<std::uint32_t>(used.size());
        used.push_back(features[feature]);
      }
      feature = places[feature];
    }
  }
  return {std::move(used), std::move(trees), width};
}

Ensemble from_thresholds(std::span<const Tree> trees) {
  std::map<std::uint32_t, std::set<double>> thresholds;
  for (const Tree& tree : trees)
    for (const Node& node : tree.nodes)
      if (!node.is_leaf()) thresholds[node.column].insert(node.threshold);

  Ensemble model;
  std::map<std::uint32_t, std::uint32_t> feature_of;
  for (const auto& [column, steps] : thresholds) {
    feature_of[column] = static_cast<std::uint32_t>(model.features.size());
    model.features.push_back({{{column}, {}}, 0, {steps.begin(), steps.end()}, {}});
  }
  const auto cut_of = [&](const Node& node) {
    const std::uint32_t feature = feature_of[node.column];
    const std::vector<double>& steps = model.features[feature].steps;
    return Cut{feature, 0, static_cast<std::uint8_t>(std::ranges::lower_bound(steps, node.threshold) - steps.begin())};
  };
  for (const Tree& tree : trees) {
    BinTree& forks = model.trees.emplace_back();
    for (const Node& node : tree.nodes)
      forks.push_back({node.is_leaf() ? Cut() : cut_of(node), node.left, 0, tree.answers[node.answer]});
  }
  return model;
}

}  // namespace skewbench::trees::gradient
