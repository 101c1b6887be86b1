#include "grower.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace skewbench::trees::gradient {
namespace {

constexpr double least_gain = 1e-6;  // where the largest weight is about 1
constexpr double rough = 1e-5;       // far more than single precision's share of error in a worth

float single(double value) { return static_cast<float>(std::clamp(value, -1e38, 1e38)); }

// The fewest units that make up this much, and at least one.
std::int32_t units_for(double amount, double unit) {
  double units = std::clamp(std::floor(amount / unit), 1.0, 0x1p30);
  if (units * unit < amount) ++units;
  return static_cast<std::int32_t>(units);
}

}  // namespace

BinTree Grower::grow(Sheet& sheet, const Derivatives& derivatives, const Growth& growth, double eta) {
  sheet_ = &sheet;
  derivatives_ = &derivatives;
  growth_ = &growth;
  eta_ = eta;
  least_units_ = units_for(growth.least_second, derivatives.second_unit);

  Branch root{0, derivatives.total, -INFINITY, INFINITY, sheet.all_rows(), take_histogram()};
  sheet.count_root(root.rows, derivatives, root.histogram);

  gains_.resize(root.histogram.size());
  if (!growth.directions.empty()) {
    directions_.resize(gains_.size());
    std::ranges::transform(sheet.cuts(), directions_.begin(), [&](Cut cut) { return growth.directions[cut.feature]; });
  }
  tree_.assign(1, {});
  split({&root, 1}, 0);
  return tree_;
}

float Grower::share(Sums sums) const {
  const Sums whole = derivatives_->total & UINT32_MAX;
  return whole == 0 ? 1 : static_cast<float>(sums & UINT32_MAX) / static_cast<float>(whole);
}

double Grower::free_step(Sums sums) const {
  return -derivatives_->first(sums) / std::max(derivatives_->second(sums) + growth_->lambda, derivatives_->second_unit);
}

double Grower::step(Sums sums, const Branch& within) const {
  return std::clamp(free_step(sums), within.lowest, within.highest);
}

// Twice the loss that a leaf with these sums saves.
double Grower::worth(Sums sums, const Branch& within) const {
  const double first = derivatives_->first(sums);
  const double second = std::max(derivatives_->second(sums) + growth_->lambda, derivatives_->second_unit);
  const double shortfall = directions_.empty() ? 0 : free_step(sums) - step(sums, within);
  return first * first / second - second * shortfall * shortfall;
}

bool Grower::is_heavy_enough(Sums sums, int leaves) const { return (sums & UINT32_MAX) >= leaves * Sums{least_units_}; }

// 0 where the branch may not take this cut, or would gain nothing.
double Grower::worth_after(const Branch& branch, std::size_t cut) const {
  const Sums right = branch.histogram[cut];
  const Sums left = branch.sums - right;
  if (!is_heavy_enough(left, 1) || !is_heavy_enough(right, 1)) return 0;
  if (!directions_.empty() && directions_[cut] * (step(right, branch) - step(left, branch)) < 0) return 0;
  const double after = worth(left, branch) + worth(right, branch);
  return after > std::max(worth(branch.sums, branch), 0.0) + least_gain ? after : 0;
}

// Single precision narrows the field, and double decides. Among equals, the first feature and its lowest cut.
std::optional<std::size_t> Grower::best_cut(std::span<const Branch> branches) {
  const double per_step = -derivatives_->second_unit / derivatives_->first_unit;
  const double per_worth = -per_step / derivatives_->first_unit;
  std::ranges::fill(gains_, 0);
  float greatest = 0;
  double before = 0;
  for (const Branch& branch : branches) {
    const double whole = std::max(worth(branch.sums, branch), 0.0) * per_worth;
    const Terms terms{branch.sums,
                      least_units_,
                      single(growth_->lambda / derivatives_->second_unit),
                      single(whole * (1 - rough)),
                      directions_,
                      single(branch.highest * per_step),
                      single(branch.lowest * per_step)};
    greatest = add_gains(branch.histogram, terms, gains_.data());
    before += whole;
  }
  const float near = single(std::max(greatest - rough * (greatest + before), 1e-37));

  std::optional<std::size_t> best;
  double best_worth = 0;
  for (std::size_t cut = find_gain(gains_, 0, near); cut < gains_.size(); cut = find_gain(gains_, cut + 1, near)) {
    double sum = 0;
    bool gains = false;
    for (const Branch& branch : branches) {
      const double after = worth_after(branch, cut);
      sum += after > 0 ? after : worth(branch.sums, branch);
      gains = gains || after > 0;
    }
    if (!gains || (best && sum <= best_worth)) continue;
    best_worth = sum;
    best = cut;
  }
  return best;
}

std::array<Grower::Branch, 2> Grower::fork(const Branch& branch, std::size_t cut) {
  const auto child = static_cast<std::uint32_t>(tree_.size());
  tree_[branch.node] = {sheet_->cuts()[cut], child, share(branch.sums)};
  tree_.resize(child + 2);
  std::array children{Branch{child, branch.sums - branch.histogram[cut], branch.lowest, branch.highest},
                      Branch{child + 1, branch.histogram[cut], branch.lowest, branch.highest}};
  if (!directions_.empty() && directions_[cut] != 0) {
    const bool rises = directions_[cut] > 0;
    const double middle = std::midpoint(step(children[0].sums, branch), step(children[1].sums, branch));
    children[!rises].highest = children[rises].lowest = middle;
  }
  return children;
}

void Grower::share_rows(Branch& parent, std::size_t cut, std::array<Branch, 2>& children) {
  auto& [left, right] = children;
  left.rows = std::move(parent.rows);
  right.rows = sheet_->part(left.rows, sheet_->cuts()[cut]);

  const bool smaller = right.rows.count < left.rows.count;
  children[smaller].histogram = take_histogram();
  sheet_->count(children[smaller].rows, *derivatives_, children[smaller].histogram);
  subtract(parent.histogram, children[smaller].histogram.data());
  children[!smaller].histogram.swap(parent.histogram);
}

void Grower::make_leaf(Branch& branch) {
  const double answer = std::clamp(eta_ * step(branch.sums, branch), -largest_step, largest_step);
  tree_[branch.node] = {{}, branch.node, share(branch.sums), answer};
  if (!branch.histogram.empty()) idle_.push_back(std::move(branch.histogram));
}

// These branches choose one cut together.
void Grower::split(std::span<Branch> branches, std::size_t depth) {
  const std::optional<std::size_t> cut = best_cut(branches);
  const bool goes_on = cut && depth + 1 < growth_->max_depth;
  std::vector<Branch> next;
  next.reserve(2 * branches.size());
  const auto stays_open = [&](const Branch& branch) { return goes_on && is_heavy_enough(branch.sums, 2); };
  const auto pass_on = [&](Branch& branch) {
    if (stays_open(branch))
      next.push_back(std::move(branch));
    else
      make_leaf(branch);
  };
  for (Branch& branch : branches) {
    if (!cut || worth_after(branch, *cut) == 0) {
      pass_on(branch);
      continue;
    }
    std::array children = fork(branch, *cut);
    if (std::ranges::any_of(children, stays_open))
      share_rows(branch, *cut, children);
    else
      idle_.push_back(std::move(branch.histogram));
    for (Branch& child : children) pass_on(child);
  }
  const std::size_t together = growth_->symmetric ? next.size() : 1;
  for (std::size_t first = 0; first < next.size(); first += together) split({&next[first], together}, depth + 1);
}

Histogram Grower::take_histogram() {
  if (idle_.empty()) return {};
  Histogram histogram = std::move(idle_.back());
  idle_.pop_back();
  return histogram;
}

}  // namespace skewbench::trees::gradient
