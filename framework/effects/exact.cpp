#include "effects/exact.hpp"

#include <cmath>

#include "effects/background.hpp"
#include "effects/tree_shap.hpp"

namespace skewbench::effects {
namespace {

// One tree's leaves can hold its scores themselves, and its effects then need no scaling.
void put_scores_in_leaves(host::Parts& parts) {
  if (!parts.shares || parts.trees.size() != 1 || parts.slopes.rows > 0) return;
  host::Tree& tree = parts.trees.front();
  if (tree.answers.columns != parts.sums()) return;
  for (std::size_t at = 0; at < tree.nodes.size(); ++at)
    for (std::size_t k = 0; k < parts.sums() && host::is_leaf(tree.nodes[at]); ++k)
      tree.answers.row(at)[k] = parts.score_of(parts.intercepts[k] + tree.answers.row(at)[k]);
  std::ranges::fill(parts.intercepts, 0);
  parts.shares.reset();
}

}  // namespace

double ExactEffects::Member::score_of(double sum) const {
  const double score = parts.score_of(sum);
  return against_rest ? std::min(score, 0.0) - std::log1p(std::exp(-std::abs(score))) : score;
}

std::optional<ExactEffects> ExactEffects::of(const pipeline::LiveModel& live) {
  if (!live.method.exports) return std::nullopt;
  ExactEffects exact;
  exact.bags_ = live.bags.size();
  exact.features_ = live.saved.spec.features.size();
  exact.sources_ = live.saved.preparation.sources();
  exact.mean_ = mean_row(live.saved);
  for (const pipeline::Bag& bag : live.bags) {
    const auto& [classes, scheme, log_odds, parts, absent] = bag.decomposition;
    if (scheme == pipeline::Scheme::ovo || absent != live.bags.front().decomposition.absent) return std::nullopt;
    std::vector<host::Parts> described = bag.describe(exact.sources_.size());
    for (std::size_t index = 0; index < described.size(); ++index) {
      if (!described[index].gaussians.empty() || !has_weights(described[index])) return std::nullopt;
      exact.add_member(std::move(described[index]), classes == 2 ? core::Labels{0} : parts[index],
                       scheme == pipeline::Scheme::ovr && log_odds);
    }
  }
  return exact;
}

void ExactEffects::add_member(host::Parts parts, core::Labels scores, bool against_rest) {
  put_scores_in_leaves(parts);
  std::vector<double> expected = expected_leaves(parts);
  for (std::size_t sum = 0; sum < parts.sums(); ++sum) expected[sum] += parts.intercepts[sum];
  for (std::size_t sum = 0; sum < parts.slopes.rows; ++sum)
    expected[sum] += std::inner_product(mean_.begin(), mean_.end(), parts.slopes.row(sum).begin(), 0.0);
  members_.push_back({std::move(parts), std::move(scores), std::move(expected), against_rest});
}

void ExactEffects::add_effects(const Member& member, const core::Matrix& rows, const core::Labels& scores,
                               Effects& effects) const {
  const host::Parts& parts = member.parts;
  std::vector<std::size_t> sums(rows.rows);  // past the last for a row whose score is another member's
  for (std::size_t i = 0; i < rows.rows; ++i)
    sums[i] = std::ranges::find(member.scores, scores[i]) - member.scores.begin();
  core::Matrix on_sums(rows.rows, features_);
  if (!parts.trees.empty()) add_tree_effects(parts, sources_, rows, sums, on_sums);

  for (std::size_t i = 0; i < rows.rows; ++i) {
    if (sums[i] == parts.sums()) continue;
    const std::span<double> own = on_sums.row(i);
    for (std::size_t j = 0; j < parts.slopes.columns; ++j)
      own[sources_[j]] += parts.slopes.row(sums[i])[j] * (rows.row(i)[j] - mean_[j]);

    // Where the score is a curve of the sum, the slope of its chord turns effects on the one into those on the other.
    const double start = member.expected[sums[i]];
    const double change = std::accumulate(own.begin(), own.end(), 0.0);
    const double run = std::abs(change) > 1e-9 ? change : 1e-9;
    const bool curved = parts.shares || member.against_rest;
    const double slope = curved ? (member.score_of(start + run) - member.score_of(start)) / run : 1;
    const auto bags = static_cast<double>(bags_);
    effects.base[i] += member.score_of(start) / bags;
    for (std::size_t k = 0; k < features_; ++k) effects.by_feature.row(i)[k] += slope * own[k] / bags;
  }
}

Effects ExactEffects::operator()(const core::Matrix& rows, const core::Labels& scores) const {
  Effects effects{std::vector<double>(rows.rows), core::Matrix(rows.rows, features_), {}};
  for (const Member& member : members_) add_effects(member, rows, scores, effects);
  return effects;
}

}  // namespace skewbench::effects
