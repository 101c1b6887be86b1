#include "run/open_split.hpp"

namespace skewbench::run {

OpenSplit::OpenSplit(const study::Plan& plan, const Cells& cells, Progress& progress, const Finished& finished)
    : plan_(plan), progress_(progress), finished_(finished), number_(cells.front().split) {
  for (const study::CellId cell : cells) {
    cells_.try_emplace(cell.series, plan, cell);
    inner_splits_ = std::max(inner_splits_, plan.count_inner(cell));
  }
}

// Untuned cells wait for the tuned ones, with which they share the outer split.
std::vector<Branch> OpenSplit::advance() {
  if (std::ranges::any_of(cells_, [](const auto& item) { return item.second.awaits_fits(); })) return {};
  const std::uint32_t inner_splits = std::exchange(inner_splits_, 0);
  std::vector<Claim> claims;
  for (auto& [series, cell] : cells_)
    std::ranges::copy(inner_splits > 0 ? cell.begin_tuning() : cell.begin_testing(), std::back_inserter(claims));

  std::vector<Branch> branches;
  for (std::vector<Leaf>& leaves : grow_tree(plan_, claims)) plant(std::move(leaves), inner_splits, branches);
  std::ranges::stable_sort(branches, {}, [](const Branch& one) { return std::pair(one.ground.inner, one.ground.bag); });
  return branches;
}

// On every inner split, or else the outer one, and there on every bag that the leaves need.
void OpenSplit::plant(std::vector<Leaf> leaves, std::uint32_t inner_splits, std::vector<Branch>& branches) {
  std::uint32_t most_bags = 0;
  for (const Leaf& leaf : leaves)
    for (const Claim& claim : leaf.claims) most_bags = std::max(most_bags, claim.bags);
  const std::vector<Leaf>& kept = leaves_.emplace_back(std::move(leaves));
  for (std::uint32_t bag = 0; bag <= most_bags; ++bag) {
    if (inner_splits == 0) branches.push_back({shared_from_this(), {std::nullopt, bag}, kept});
    for (std::uint32_t inner = 0; inner < inner_splits; ++inner)
      branches.push_back({shared_from_this(), {inner, bag}, kept});
  }
}

bool OpenSplit::is_live(const Claim& claim, std::uint32_t bag) const {
  return claim.needs_bag(bag) && cells_.contains(claim.series);
}

const Claim* OpenSplit::live_claim(const Leaf& leaf, std::uint32_t bag) const {
  const auto found = std::ranges::find_if(leaf.claims, [&](const Claim& claim) { return is_live(claim, bag); });
  return found != leaf.claims.end() ? &*found : nullptr;
}

void OpenSplit::take(Ground ground, const std::vector<const Leaf*>& leaves, const TaskResult& result) {
  for (std::size_t fit = 0; fit < leaves.size(); ++fit) {
    for (const Claim& claim : leaves[fit]->claims) {
      if (!is_live(claim, ground.bag)) continue;
      OpenCell& cell = cells_.at(claim.series);
      const std::size_t fits_left = cell.fits_left();
      cell.take(claim, ground, *leaves[fit], result, fit);
      progress_.fits_done({claim.series, number_}, fits_left - cell.fits_left());
      close_if_finished(claim.series);
    }
  }
}

std::vector<Branch> OpenSplit::fail(const Branch& branch, const std::vector<const Leaf*>& leaves,
                                    const process::Reply& reply) {
  std::map<std::uint32_t, std::vector<Leaf>> by_series;
  for (const Leaf* leaf : leaves) {
    for (const Claim& claim : leaf->claims)
      if (is_live(claim, branch.ground.bag)) by_series[claim.series].push_back({leaf->path, {claim}});
  }
  // A crash may be the late effect of another cell's method, which ran earlier in the same process.
  const bool certain = branch.alone || (by_series.size() == 1 && reply.status != core::Status::crash);
  std::vector<Branch> apart;
  for (auto& [series, own] : by_series) {
    if (certain) {
      cells_.at(series).fail(reply);
      close_if_finished(series);
    } else {
      apart.push_back({shared_from_this(), branch.ground, leaves_.emplace_back(std::move(own)), true});
    }
  }
  return apart;
}

void OpenSplit::close_if_finished(std::uint32_t series) {
  if (!cells_.at(series).finished()) return;
  auto closed = cells_.extract(series);
  FinishedCell outcome = closed.mapped().finish();
  progress_.cell_done({series, number_}, closed.mapped().fits_left(), outcome.cell.status == core::Status::ok);
  finished_({series, number_}, std::move(outcome));
}

}  // namespace skewbench::run
