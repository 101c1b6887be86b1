#include "member.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace skewbench::trees::gradient {

Member::Member(const Examples& examples, const Part& part, Binned binned, const Sampling& sampling, std::uint64_t seed)
    : binned_(std::move(binned)), sampling_(sampling), draws_(seed), rows_(examples.size()), weights_(padded(rows_)) {
  for (const Binned::Column& column : binned_.columns) bins_of_feature_.push_back(column.bins->data());

  std::array<double, 2> learnt{};
  std::array<double, 2> all{};
  std::array<double, 2> real{};
  for (std::size_t row = 0; row < rows_; ++row) {
    all[examples.is_positive(row)] += examples.weights[row];
    if (examples.added[row] == 0) real[examples.is_positive(row)] += examples.weights[row];
  }
  for (std::uint32_t row = 0; row < rows_; ++row) {
    const bool positive = examples.is_positive(row);
    const double weight = positive ? examples.weights[row] : -examples.weights[row];
    // A judge also stands for its class's added rows, so that the loss has the balance that the trees learn.
    if (part.roles[row] == Role::judge)
      judges_.push_back({row, static_cast<float>(weight * all[positive] / real[positive])});
    if (part.roles[row] != Role::learn) continue;
    weights_[row] = static_cast<float>(weight);
    learnt[positive] += examples.weights[row];
    ++learners_;
  }
  odds_.assign(weights_.size(),
               static_cast<float>(std::clamp<double>(learnt[1] / learnt[0], 1 / surest_odds, surest_odds)));
  trees.push_back({Fork{{}, 0, std::log(static_cast<double>(odds_[0]))}});

  if (sampling_.rows < 1) {
    differentiate(weights_, odds_.data(), derivatives_);
  } else {
    drawn_.rows.resize(rows_);
    std::iota(drawn_.rows.begin(), drawn_.rows.end(), 0);
  }
}

void Member::add_tree(const Growth& growth, double eta) {
  if (sampling_.rows < 1) {
    constexpr float greatest_chance = 0.9F;  // so that even the worst-fitted rows vary from tree to tree
    const double sum_of_firsts = derivatives_.first_unit * 0x1p30;  // as the last round found it
    const auto eagerness = static_cast<float>(sampling_.rows * static_cast<double>(learners_) / sum_of_firsts);
    draw_rows(weights_, odds_.data(), eagerness, greatest_chance, static_cast<std::uint32_t>(draws_.bits()), drawn_);
    differentiate(drawn_.weights, drawn_.odds.data(), derivatives_);
  } else {
    differentiate(weights_, odds_.data(), derivatives_);
  }
  if (sampling_.rows < 1 || trees.size() == 1)
    sheet_.fill(binned_, drawn_.rows, sampling_.columns, sampling_.cuts, draws_);
  const BinTree& tree = trees.emplace_back(grower_.grow(sheet_, derivatives_, growth, eta));

  std::vector<float> factors(tree.size());
  std::ranges::transform(tree, factors.begin(),
                         [](const Fork& fork) { return static_cast<float>(std::exp(fork.answer)); });
  Leaves leaves;
  for (std::size_t first = 0; first < rows_; first += stretch) {
    const std::size_t count = std::min(stretch, rows_ - first);
    find_leaves(tree, bins_of_feature_, first, count, leaves);
#pragma GCC unroll 4
    for (std::size_t i = 0; i < count; ++i) odds_[first + i] *= factors[leaves[i]];
  }
}

double Member::loss() const {
  double sum = 0;
  for (const auto& [row, weight] : judges_)
    sum += std::abs(weight) * std::log(1.0 + (weight > 0 ? 1 / odds_[row] : odds_[row]));
  return sum;
}

}  // namespace skewbench::trees::gradient
