#include "data/audit/likeness.hpp"

#include <cmath>

namespace skewbench::data::audit {
namespace {

// The mean product of two rows in one group, of values whose mean is 0. A group weighs as its rows, not as its pairs.
Likeness likeness(const std::vector<double>& values, const core::Rows& groups) {
  struct Sums {
    double rows = 0;
    double values = 0;
    double products = 0;
  };
  std::vector<Sums> sums(std::ranges::max(groups) + 1);
  double variance = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    Sums& group = sums[groups[i]];
    group = {group.rows + 1, group.values + values[i], group.products + group.values * values[i]};
    variance += values[i] * values[i] / static_cast<double>(values.size());
  }
  double products = 0;
  double weight = 0;
  double squared_error = 0;
  for (const Sums& group : sums) {
    if (group.rows < 2) continue;
    products += group.products / group.rows;
    weight += (group.rows - 1) / 2;
    squared_error += (group.rows - 1) / 2 / group.rows;
  }
  if (weight == 0 || variance < 1e-12) return {};
  return {products / variance / weight, products / variance / std::sqrt(squared_error)};
}

// Each row's rank, less the mean rank of its class.
std::vector<double> centred_ranks(const Excerpt& excerpt, const Ranked& column) {
  std::vector<double> middles;
  ByClass means{};
  double below = 0;
  for (const ByClass& count : column.counts) {
    middles.push_back(below + (count[0] + count[1]) / 2);
    below += count[0] + count[1];
    for (const int label : {0, 1}) means[label] += middles.back() * count[label] / excerpt.sizes[label];
  }
  std::vector<double> ranks(excerpt.size());
  for (std::size_t i = 0; i < ranks.size(); ++i) ranks[i] = middles[column.codes[i]] - means[excerpt.labels[i]];
  return ranks;
}

}  // namespace

Likeness likeness_of_labels(const Excerpt& excerpt, const core::Rows& groups) {
  std::vector<double> values(excerpt.labels.begin(), excerpt.labels.end());
  for (double& value : values) value -= excerpt.sizes[1] / static_cast<double>(excerpt.size());
  return likeness(values, groups);
}

Likeness likeness_of_features(const Excerpt& excerpt, const std::vector<std::size_t>& columns,
                              const core::Rows& groups) {
  core::Rows by_class(groups.size());
  for (std::size_t i = 0; i < groups.size(); ++i) by_class[i] = 2 * groups[i] + excerpt.labels[i];
  Likeness best;
  for (const std::size_t j : columns)
    if (const Likeness one = likeness(centred_ranks(excerpt, excerpt.columns[j]), by_class); one.z > best.z) best = one;
  return best;
}

// Counts how often two rows differ in label. Each value counts once, so that a common 0 cannot decide.
Likeness likeness_beyond_next_value(const Ranked& column) {
  const auto differing = [](const ByClass& one, const ByClass& other) {
    return (one[0] * other[1] + one[1] * other[0]) / (one[0] + one[1]) / (other[0] + other[1]);
  };
  double across = 0;
  double excess = 0;
  double squares = 0;
  for (std::uint32_t code = 1; code + 1 < column.gap(); ++code) {
    const ByClass& own = column.counts[code];
    const double rows = own[0] + own[1];
    if (rows < 2) continue;
    const double within = differing(own, own) * rows / (rows - 1);
    const double next = (differing(own, column.counts[code - 1]) + differing(own, column.counts[code + 1])) / 2;
    across += next;
    excess += next - within;
    squares += (next - within) * (next - within);
  }
  return squares == 0 ? Likeness() : Likeness{excess / across, excess / std::sqrt(squares)};
}

}  // namespace skewbench::data::audit
