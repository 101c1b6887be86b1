#include "run/tree.hpp"

#include <map>

#include "core/bytes.hpp"

namespace skewbench::run {
namespace {

// Equal for two calls that give the same result below one node.
std::string call_key(std::uint32_t node, const host::Use& use, const auto&... host_settings) {
  return core::pack(node, use.method->name, use.settings.values, use.settings.folder, host_settings...);
}

}  // namespace

std::vector<std::vector<Leaf>> grow_tree(const study::Plan& plan, const std::vector<Claim>& claims) {
  std::map<std::string, std::uint32_t> nodes;
  std::vector<std::uint32_t> first_series(1);  // to claim each node
  std::map<std::string, std::size_t> fits;
  std::vector<Leaf> leaves;
  for (const Claim& claim : claims) {
    const pipeline::Recipe recipe = plan.pairing(claim.series).recipe(claim.setting);
    std::vector<std::uint32_t> path;
    std::uint32_t node = 0;
    for (const auto& [use, skip_on_error] : recipe.samplers) {
      node = nodes.try_emplace(call_key(node, use, skip_on_error, recipe.decompose), nodes.size() + 1).first->second;
      if (node == first_series.size()) first_series.push_back(claim.series);
      path.push_back(node);
    }
    const auto [fit, is_new] =
        fits.try_emplace(call_key(node, recipe.classifier, recipe.weight, recipe.decompose), leaves.size());
    if (is_new) leaves.push_back({std::move(path), {}});
    leaves[fit->second].claims.push_back(claim);
  }

  // The children of the root that one method claims first stay together, since they share its session.
  std::ranges::stable_sort(leaves, {}, &Leaf::path);
  std::map<std::uint32_t, std::vector<Leaf>> by_series;
  for (Leaf& leaf : leaves) {
    const std::uint32_t series = leaf.path.empty() ? leaf.claims.front().series : first_series[leaf.path.front()];
    by_series[series].push_back(std::move(leaf));
  }
  std::vector<std::vector<Leaf>> branches;
  branches.reserve(by_series.size());
  for (auto& [series, branch] : by_series) branches.push_back(std::move(branch));
  return branches;
}

std::size_t shared_steps(const Leaf& one, const Leaf& other) {
  return std::ranges::mismatch(one.path, other.path).in1 - one.path.begin();
}

}  // namespace skewbench::run
