// A k-d tree, searched best bin first (Beis and Lowe 1997).
#include "pipeline/parents.hpp"

#include <cmath>
#include <numeric>
#include <optional>

#include "core/random.hpp"

namespace skewbench::pipeline {
namespace {

constexpr std::size_t rows_in_bin = 8;

// Many new rows get a shorter search each, so that it does not cost more than drawing them did.
std::size_t bins_to_search(std::size_t new_rows, std::size_t columns) {
  constexpr std::size_t values_to_compare = 1 << 29;
  return std::clamp<std::size_t>(values_to_compare / (1 + new_rows * columns * rows_in_bin), 6, 32);
}

// Stops early, with a sum beyond `limit`.
double squared_distance(std::span<const double> one, std::span<const double> other, double limit) {
  constexpr std::size_t stride = 32;
  const auto square = [](double a, double b) { return (a - b) * (a - b); };
  double sum = 0;
  for (std::size_t start = 0; start < one.size() && sum <= limit; start += stride) {
    const std::span<const double> part = one.subspan(start, std::min(stride, one.size() - start));
    sum += std::transform_reduce(part.begin(), part.end(), other.subspan(start).begin(), 0.0, std::plus(), square);
  }
  return sum;
}

class ClassTree {
 public:
  ClassTree(const core::Samples& real, std::uint8_t label) : x_(real.x) {
    for (std::uint32_t row = 0; row < real.y.size(); ++row)
      if (real.y[row] == label) rows_.push_back(row);
    nodes_.push_back({0, rows_.size()});
    for (std::size_t node = 0; node < nodes_.size(); ++node) divide(node);
  }

  // Equally near rows take turns by `random`, since they may differ in a category that the point does not show.
  std::uint32_t nearest(std::span<const double> point, std::size_t most_bins, core::Random& random) {
    double least = HUGE_VAL;
    std::uint32_t best = rows_.front();
    std::size_t ties = 0;
    waiting_ = {{0, 0}};
    for (std::size_t bins = 0; bins < most_bins && !waiting_.empty() && waiting_.front().first <= least; ++bins) {
      const Node& bin = next_bin(point);
      for (std::size_t i = bin.begin; i < bin.end; ++i) {
        const double distance = squared_distance(point, x_.row(rows_[i]), least);
        if (distance > least) continue;
        ties = distance < least ? 1 : ties + 1;
        least = distance;
        if (random.index(ties) == 0) best = rows_[i];
      }
    }
    return best;
  }

 private:
  struct Node {
    std::size_t begin;  // among rows_
    std::size_t end;
    std::size_t lower = 0;  // the first of its two children; 0 for a bin
    std::size_t column = 0;
    double cut = 0;
  };

  // At the mean of the column that varies most, which also parts the zeros of an indicator from its ones.
  void divide(std::size_t index) {
    constexpr std::size_t rows_looked_at = 64;
    Node node = nodes_[index];
    const std::span<std::uint32_t> rows(rows_.data() + node.begin, node.end - node.begin);
    if (rows.size() <= rows_in_bin) return;
    const std::size_t looked_at = std::min(rows.size(), rows_looked_at);
    const std::span<const double> origin = x_.row(rows.front());
    std::vector<double> means(x_.columns);
    std::vector<double> variances(x_.columns);
    for (std::size_t i = 0; i < looked_at; ++i) {
      const std::span<const double> row = x_.row(rows[i * rows.size() / looked_at]);
      for (std::size_t j = 0; j < row.size(); ++j) {
        means[j] += (row[j] - origin[j]) / static_cast<double>(looked_at);
        variances[j] += (row[j] - origin[j]) * (row[j] - origin[j]) / static_cast<double>(looked_at);
      }
    }
    for (std::size_t j = 0; j < means.size(); ++j) variances[j] -= means[j] * means[j];
    node.column = std::ranges::max_element(variances) - variances.begin();
    node.cut = origin[node.column] + means[node.column];

    const auto is_lower = [&](std::uint32_t row) { return x_.row(row)[node.column] < node.cut; };
    std::size_t lower_rows = std::stable_partition(rows.begin(), rows.end(), is_lower) - rows.begin();
    if (lower_rows == 0 || lower_rows == rows.size()) lower_rows = rows.size() / 2;  // they are alike
    node.lower = nodes_.size();
    nodes_[index] = node;
    nodes_.push_back({node.begin, node.begin + lower_rows});
    nodes_.push_back({node.begin + lower_rows, node.end});
  }

  // Goes down from the nearest waiting node, and leaves each other side waiting.
  const Node& next_bin(std::span<const double> point) {
    std::ranges::pop_heap(waiting_, std::greater());
    auto [bound, index] = waiting_.back();
    waiting_.pop_back();
    while (nodes_[index].lower != 0) {
      const Node& node = nodes_[index];
      const double offset = point[node.column] - node.cut;
      index = offset < 0 ? node.lower : node.lower + 1;
      waiting_.emplace_back(std::max(bound, offset * offset), offset < 0 ? node.lower + 1 : node.lower);
      std::ranges::push_heap(waiting_, std::greater());
    }
    return nodes_[index];
  }

  const core::Matrix& x_;
  core::Rows rows_;
  std::vector<Node> nodes_;
  std::vector<std::pair<double, std::size_t>> waiting_;  // a heap of nodes, by a bound on their squared distance
};

}  // namespace

void find_parents(const core::Samples& real, const core::Samples& rows, core::Rows& parents) {
  std::vector<std::optional<ClassTree>> trees(real.classes);
  core::Random random(1);
  const std::size_t bins = bins_to_search(std::ranges::count(parents, new_row), rows.x.columns);
  for (std::size_t i = 0; i < parents.size(); ++i) {
    if (parents[i] != new_row) continue;
    std::optional<ClassTree>& tree = trees[rows.y[i]];
    if (!tree) tree.emplace(real, rows.y[i]);
    parents[i] = tree->nearest(rows.x.row(i), bins, random);
  }
}

}  // namespace skewbench::pipeline
