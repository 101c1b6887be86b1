// MDO (Abdi and Hashemi 2016) fills each class up to the largest. Its seeds are the rows with u ≥ `alike` of their k
// nearest rows in their own class, drawn in proportion to u. On the seeds' d principal axes, with variances V, a seed x
// has the squared Mahalanobis distance α = Σ x_j² / V_j. A new row has
//
//   z_j ~ U(−√(α·V_j), √(α·V_j)) for j < d,   z_d = ±√(α·V_d·(1 − s)),   s = Σ_{j<d} z_j² / (α·V_j),
//
// which puts it at the seed's distance if s ≤ 1. Otherwise z_d = 0 and it lies further out, as in the package
// multi-imbalance. That package raises a small variance to 0.001; here an axis without variance is left out.
#pragma once

#include <cmath>
#include <optional>
#include <skewbench/toolkit/interpolation.hpp>

#include "ranking.hpp"
#include "shared/spread.hpp"

namespace skewbench::multiclass {

struct Mdo {
  static constexpr About about{
      .name = "mdo",
      .summary = "New rows at a row's Mahalanobis distance from the centre of its class",
      .citation =
          "Abdi, L. and Hashemi, S. (2016), To combat multi-class imbalanced problems by means of over-sampling "
          "techniques, IEEE Trans. Knowledge and Data Engineering 28(1), 238-251, doi:10.1109/TKDE.2015.2458858",
      .uses_threads = true,
      .multiclass = true};

  int k = 4;
  int alike = 2;
  std::optional<int> minorities;

  void declare(Parameters& p) {
    p.add("k", k, "Nearest rows to look at").at_least(1);
    p.add("alike", alike, "How many of those a seed must have in its own class").at_least(1);
    p.add("minorities", minorities, "How many of the smallest classes grow; else all").at_least(1);
  }

  static Matrix new_rows(const Matrix& seeds, const Vector& weights, Index count, Random& random) {
    constexpr double least_variance = 1e-10;  // as a share of the greatest: below it, an axis is rounding error
    const shared::Spread spread = shared::spread_of(seeds, least_variance);
    Matrix added = seeds.colwise().mean().replicate(count, 1);
    if (spread.rank() == 0) return added;
    Index row = 0;
    for (const Index seed : toolkit::deal(count, weights, random)) {
      const double distance = spread.coordinates.row(seed).cwiseQuotient(spread.deviations).norm();
      double left = 1;                                           // 1 − s
      for (Index axis = spread.rank() - 1; axis >= 0; --axis) {  // from the longest to the shortest
        double share = random.uniform(-1, 1);
        if (axis == 0) share = std::copysign(std::sqrt(std::max(left, 0.0)), share);
        left -= share * share;
        added.row(row) += share * distance * spread.deviations[axis] * spread.axes.row(axis);
      }
      ++row;
    }
    return added;
  }

  Data resample(const DataView& train, Random& random) const {
    const std::vector<Index> sizes = train.class_sizes();
    const Index largest = std::ranges::max(sizes);
    const Index used = std::min<Index>(k, train.rows() - 1);
    if (used < k) train.notice("there are too few rows for " + std::to_string(k) + " neighbours, so all count.");
    const numerics::SearchIndex& index =
        train.shared([&] { return numerics::SearchIndex(toolkit::rows_of(train.x())); });
    Indices growing = ranking(sizes);
    if (minorities && *minorities < std::ssize(growing)) growing.resize(*minorities);

    Data result = train.unchanged();
    Index asked = 0;
    for (const Index label : growing) {
      if (sizes[label] == largest) break;
      asked += largest - sizes[label];
      const Indices members = train.class_rows(label);
      const Indices near = index.nearest(members, used);
      Indices seeds;
      std::vector<double> weights;
      for (Index i = 0; i < sizes[label]; ++i) {
        const auto in_class = [&](Index other) { return train.label(other) == label; };
        const Index own = std::ranges::count_if(std::span(near).subspan(i * used, used), in_class);
        if (own < alike) continue;
        seeds.push_back(members[i]);
        weights.push_back(static_cast<double>(own));
      }
      if (seeds.empty()) {
        train.notice("a class gains no rows, since none of it has " + std::to_string(alike) + " of its own nearby.");
        continue;
      }
      const Matrix rows = train.x()(seeds, Eigen::indexing::all);
      result.add(new_rows(rows, VectorView(weights.data(), rows.rows()), largest - sizes[label], random), label);
    }
    train.fact("rows_asked", static_cast<double>(asked));
    return result;
  }
};

}  // namespace skewbench::multiclass
