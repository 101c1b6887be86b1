// CART, computed the slow way.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <set>

#include "fitting.hpp"

namespace skewbench::testing {

using Members = std::vector<std::size_t>;

// Tries every midpoint of every column, and sums each side afresh.
struct BruteForce {
  const Cases& train;
  const Cases& test;
  std::size_t min_leaf = 1;
  std::size_t classes = train.classes();
  std::vector<std::vector<double>> answers = std::vector<std::vector<double>>(test.size());

  std::vector<double> shares(const Members& rows, double& total) const {
    std::vector<double> sums(classes);
    for (const std::size_t row : rows) sums[train.labels[row]] += train.weights[row];
    total = std::accumulate(sums.begin(), sums.end(), 0.0);
    for (double& sum : sums) sum /= total;
    return sums;
  }

  double gini(const Members& rows) const {
    double total = 0;
    const std::vector<double> p = shares(rows, total);
    return total * (1 - std::inner_product(p.begin(), p.end(), p.begin(), 0.0));
  }

  static std::array<Members, 2> part(const Cases& of, const Members& rows, std::size_t column, double threshold) {
    std::array<Members, 2> sides;
    for (const std::size_t row : rows) sides[of.row(row)[column] > threshold].push_back(row);
    return sides;
  }

  void grow(const Members& rows, const Members& asked, int depth) {
    const bool mixed = gini(rows) > 0;
    double best = INFINITY;
    double threshold = 0;
    std::size_t column = 0;
    for (std::size_t j = 0; j < train.columns && depth > 0 && mixed; ++j) {
      std::set<double> values;
      for (const std::size_t row : rows) values.insert(train.row(row)[j]);
      for (auto low = values.begin(), high = std::next(low); high != values.end(); ++low, ++high) {
        const double middle = (*low + *high) / 2;
        const auto [left, right] = part(train, rows, j, middle);
        const double impurity = gini(left) + gini(right);
        if (std::min(left.size(), right.size()) < min_leaf || impurity > best - 1e-11) continue;
        best = impurity;
        threshold = middle;
        column = j;
      }
    }
    if (std::isinf(best)) {
      double total = 0;
      for (const std::size_t row : asked) answers[row] = shares(rows, total);
      return;
    }
    for (const int side : {0, 1})
      grow(part(train, rows, column, threshold)[side], part(test, asked, column, threshold)[side], depth - 1);
  }
};

// Each test row's share of each class.
inline std::vector<std::vector<double>> cart_shares(const Cases& train, const Cases& test, int depth,
                                                    std::size_t min_leaf = 1) {
  const auto all = [](const Cases& of) {
    Members rows(of.size());
    std::iota(rows.begin(), rows.end(), 0);
    return rows;
  };
  BruteForce tree{train, test, min_leaf};
  tree.grow(all(train), all(test), depth);
  return tree.answers;
}

// As a model lays them out: of two classes, only the second's.
inline std::vector<double> cart(const Cases& train, const Cases& test, int depth, std::size_t min_leaf = 1) {
  std::vector<double> all;
  for (const std::vector<double>& shares : cart_shares(train, test, depth, min_leaf))
    all.insert(all.end(), shares.begin() + (shares.size() == 2 ? 1 : 0), shares.end());
  return all;
}

inline double largest_gap(const std::vector<double>& a, const std::vector<double>& b) {
  double gap = 0;
  for (std::size_t i = 0; i < a.size(); ++i) gap = std::max(gap, std::abs(a[i] - b[i]));
  return gap;
}

}  // namespace skewbench::testing
