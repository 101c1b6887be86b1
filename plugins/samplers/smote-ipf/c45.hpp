// C4.5 for numeric columns (Quinlan 1993, with the charge for a threshold of Quinlan 1996).
//
// A column's cut is the one with the most information gain, less log(number of cuts) / rows. Of the columns with at
// least the mean gain, the one with the best ratio of gain to the cut's own entropy is taken. A subtree is pruned to a
// leaf unless it has the lower pessimistic count of errors. Unlike Quinlan's program this raises no subtree, and cuts
// midway between two values.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <skewbench/sdk/types.hpp>
#include <span>

namespace skewbench::ipf {

// The errors that a leaf is expected to make: the upper limit of the binomial at a confidence of 25%.
inline double pessimistic_errors(double rows, double errors) {
  if (errors == 0) return rows * (1 - std::pow(0.25, 1 / rows));
  constexpr double z = 0.6925;  // the normal's upper quartile, as C4.5 reads it between two entries of a table
  const double seen = errors + 0.5;
  return rows * (seen + z * z / 2 + z * std::sqrt(seen * (1 - seen / rows) + z * z / 4)) / (rows + z * z);
}

class C45 {
 public:
  // Learns from these rows of `x`, of which there is at least one.
  C45(const Matrix& x, std::span<const std::uint8_t> labels, Index classes, const Indices& rows) {
    Growth growth{classes, std::vector<std::vector<Entry>>(x.cols(), std::vector<Entry>(rows.size())),
                  std::vector<double>(rows.size() + 1), std::vector<std::uint8_t>(rows.size()),
                  std::vector<Entry>(rows.size())};
    for (Index column = 0; column < x.cols(); ++column) {
      std::vector<Entry>& entries = growth.columns[column];
      for (std::uint32_t i = 0; i < rows.size(); ++i) entries[i] = {x(rows[i], column), i, labels[rows[i]]};
      std::ranges::sort(entries, {}, &Entry::value);
    }
    for (std::size_t n = 1; n <= rows.size(); ++n) growth.n_log_n[n] = static_cast<double>(n) * std::log(n);
    grow(growth, 0, std::ssize(rows));
  }

  std::uint8_t label_of(const double* row) const {
    std::size_t at = 0;
    while (nodes_[at].right != 0) at = row[nodes_[at].column] <= nodes_[at].threshold ? at + 1 : nodes_[at].right;
    return nodes_[at].label;
  }

 private:
  static constexpr std::size_t most_classes = 256;  // a label is one byte

  struct Node {
    std::uint8_t label = 0;
    Index column = 0;
    double threshold = 0;
    std::size_t right = 0;  // 0 in a leaf; the left child is the next node
  };

  struct Entry {
    double value;
    std::uint32_t row;
    std::uint8_t label;
  };

  // A node's rows are one stretch of each column, in rising order.
  struct Growth {
    Index classes = 2;
    std::vector<std::vector<Entry>> columns;
    std::vector<double> n_log_n;
    std::vector<std::uint8_t> goes_left;
    std::vector<Entry> spare;

    // Each side keeps its order.
    void part(std::span<Entry> entries) {
      std::size_t lefts = 0;
      for (std::size_t i = 0; i < entries.size(); ++i) {
        const Entry entry = entries[i];
        spare[i - lefts] = entry;
        entries[lefts] = entry;
        lefts += goes_left[entry.row];
      }
      std::copy_n(spare.data(), entries.size() - lefts, entries.data() + lefts);
    }

    // Of a set that falls into these parts, times its size.
    double entropy(Index size, std::span<const Index> parts) const {
      double sum = n_log_n[size];
      for (std::size_t i = parts.size(); i-- > 0;) sum -= n_log_n[parts[i]];
      return sum;
    }
  };

  struct Cut {
    Index column = 0;
    Index left = 0;   // rows
    double gain = 0;  // times the node's rows
  };

  // `counts` has the node's rows of each class.
  static Cut best_cut(const Growth& growth, Index column, Index first, Index size, const Indices& counts) {
    const Index least = std::clamp<Index>((size - 1) / (10 * growth.classes) + 1, 2, 25);  // rows on each side
    const Entry* entries = &growth.columns[column][first];
    const double before = growth.entropy(size, counts);
    Cut best{.column = column};
    Index cuts = 0;
    std::array<Index, 2 * most_classes> sides;
    const std::span on_left(sides.data(), counts.size());
    const std::span on_right(sides.data() + counts.size(), counts.size());
    std::ranges::fill(on_left, 0);
    std::ranges::copy(counts, on_right.begin());
    for (Index left = 1; left <= size - least; ++left) {
      ++on_left[entries[left - 1].label];
      --on_right[entries[left - 1].label];
      if (left < least || entries[left - 1].value == entries[left].value) continue;
      ++cuts;
      const double gain = before - (growth.entropy(left, on_left) + growth.entropy(size - left, on_right));
      if (gain > best.gain) best = {column, left, gain};
    }
    if (cuts > 0) best.gain -= std::log(cuts);
    return best;
  }

  // Its gain is 0 if no column is worth a cut.
  static Cut choose_cut(const Growth& growth, Index first, Index size, const Indices& counts) {
    constexpr double rounding = 1e-9;
    std::vector<Cut> cuts;
    cuts.reserve(growth.columns.size());
    double total = 0;
    for (Index column = 0; column < std::ssize(growth.columns); ++column)
      if (const Cut cut = best_cut(growth, column, first, size, counts); cut.gain > rounding)
        total += cuts.emplace_back(cut).gain;
    const auto ratio = [&](const Cut& cut) {
      const bool enough = cut.gain + rounding >= total / static_cast<double>(cuts.size());
      return enough ? cut.gain / growth.entropy(size, std::array{size - cut.left, cut.left}) : 0;
    };
    return cuts.empty() ? Cut() : std::ranges::max(cuts, {}, ratio);
  }

  // Appends the pruned subtree of these rows, and returns its pessimistic errors.
  double grow(Growth& growth, Index first, Index size) {
    const auto stretch = [&](Index column) { return std::span(growth.columns[column]).subspan(first, size); };
    Indices counts(growth.classes);
    for (const Entry& entry : stretch(0)) ++counts[entry.label];
    const auto commonest = std::ranges::max_element(counts);
    const Index errors = size - *commonest;
    const double as_leaf = pessimistic_errors(static_cast<double>(size), static_cast<double>(errors));
    const std::size_t node = nodes_.size();
    nodes_.push_back({.label = static_cast<std::uint8_t>(commonest - counts.begin())});
    const Cut cut = errors > 0 ? choose_cut(growth, first, size, counts) : Cut();
    if (cut.gain == 0) return as_leaf;

    const std::span<const Entry> sorted = stretch(cut.column);
    nodes_[node].column = cut.column;
    nodes_[node].threshold = std::midpoint(sorted[cut.left - 1].value, sorted[cut.left].value);
    for (Index i = 0; i < size; ++i) growth.goes_left[sorted[i].row] = i < cut.left;
    for (Index column = 0; column < std::ssize(growth.columns); ++column) growth.part(stretch(column));
    double as_tree = grow(growth, first, cut.left);
    nodes_[node].right = nodes_.size();
    as_tree += grow(growth, first + cut.left, size - cut.left);

    constexpr double margin = 0.1;  // C4.5's lean towards the leaf
    if (as_leaf > as_tree + margin) return as_tree;
    nodes_.resize(node + 1);
    nodes_[node].right = 0;
    return as_leaf;
  }

  std::vector<Node> nodes_;
};

}  // namespace skewbench::ipf
