// NearMiss (Mani and Zhang 2003) keeps the negatives with
//
//   version 1: the least mean distance to their k nearest positives
//   version 2: the least mean distance to their k farthest positives
//   version 3: the greatest mean distance to their k nearest positives, among the m nearest negatives of each positive
//
// The paper's third version keeps all of those nearest negatives; choosing among them is imbalanced-learn's step.
#pragma once

#include <algorithm>
#include <functional>
#include <skewbench/toolkit/blocks.hpp>
#include <skewbench/toolkit/neighbours.hpp>
#include <string>

namespace skewbench::cleaners {

// Each of the rows, after its summed distance to k positives.
using Ranking = std::vector<std::pair<double, Index>>;

inline Ranking by_nearest(const DataView& train, const Indices& rows, Index k) {
  const MatrixView x = train.x();
  const Indices near = numerics::SearchIndex(toolkit::rows_of(x), train.positive_rows()).nearest(rows, k);
  Ranking ranking(rows.size());
  for (Index i = 0; i < std::ssize(rows); ++i) {
    ranking[i].second = rows[i];
    for (Index j = 0; j < k; ++j) ranking[i].first += (x.row(rows[i]) - x.row(near[i * k + j])).norm();
  }
  return ranking;
}

// The positives are tried from the outermost in, until the triangle inequality rules out the rest.
inline Ranking by_farthest(const DataView& train, const Indices& rows, Index k) {
  const Matrix positives = train.positives();
  const Row centre = positives.colwise().mean();
  Ranking radii(positives.rows());
  for (Index i = 0; i < positives.rows(); ++i) radii[i] = {(positives.row(i) - centre).norm(), i};
  std::ranges::sort(radii, std::greater());
  Ranking ranking(rows.size());
  toolkit::in_blocks(std::ssize(rows), 1024, [&](Index first, Index count) {
    std::vector<double> farthest;  // ascending
    for (Index i = first; i < first + count; ++i) {
      const auto row = train.x().row(rows[i]);
      const double own_radius = (row - centre).norm();
      farthest.assign(k, 0);
      for (const auto& [radius, positive] : radii) {
        if ((own_radius + radius) * (1 + 1e-9) < farthest[0]) break;
        farthest[0] = std::max(farthest[0], (row - positives.row(positive)).norm());
        for (Index j = 1; j < k && farthest[j] < farthest[j - 1]; ++j) std::swap(farthest[j], farthest[j - 1]);
      }
      ranking[i] = {std::accumulate(farthest.begin(), farthest.end(), 0.0), rows[i]};
    }
  });
  return ranking;
}

struct NearMiss {
  static constexpr About about{
      .name = "near-miss",
      .summary = "Keeps the negatives that are nearest to the positives",
      .citation =
          "Mani, I. and Zhang, J. (2003), kNN approach to unbalanced data distributions, in ICML "
          "Workshop on Learning from Imbalanced Datasets",
      .uses_threads = true};

  int version = 1;
  int k = 3;
  int m = 3;
  Rate rate;

  void declare(Parameters& p) {
    p.add("version", version, "1: by the nearest positives; 2: by the farthest; 3: from a shortlist")
        .at_least(1)
        .at_most(3);
    p.add("k", k, "Positives that a negative's distance is averaged over").at_least(1);
    p.add("m", m, "In version 3, the negatives that each positive puts on the shortlist").at_least(1);
    p.add("rate", rate,
          "The ratio of positives to negatives to reach; 300% means the ratio that adding 300% would give");
  }

  Indices shortlist(const DataView& train) const {
    Indices rows = numerics::SearchIndex(toolkit::rows_of(train.x()), train.negative_rows())
                       .nearest(train.positive_rows(), std::min<Index>(m, train.negative_count()));
    std::ranges::sort(rows);
    rows.erase(std::unique(rows.begin(), rows.end()), rows.end());
    return rows;
  }

  // The negatives to keep come first.
  Ranking rank(const DataView& train, Index used) const {
    const Indices rows = version == 3 ? shortlist(train) : train.negative_rows();
    Ranking ranking = version == 2 ? by_farthest(train, rows, used) : by_nearest(train, rows, used);
    if (version == 3)
      for (auto& entry : ranking) entry.first = -entry.first;
    std::ranges::sort(ranking);
    return ranking;
  }

  Data resample(const DataView& train, Random& /*random*/) const {
    const Index used = std::min<Index>(k, train.positive_count());
    if (used < k) train.notice("too few positives for k=" + std::to_string(k) + " neighbours, so k was lowered.");
    const Ranking& ranking = train.shared([&] { return rank(train, used); }, version, used, m);
    const Index wanted = rate.negatives_to_keep(train);
    if (std::ssize(ranking) < wanted)
      train.notice("the shortlist has fewer negatives than the rate asks for, so all of it was kept. Raise m.");
    Indices kept = train.positive_rows();
    for (const auto& entry : std::span(ranking).first(std::min(wanted, std::ssize(ranking))))
      kept.push_back(entry.second);
    std::ranges::sort(kept);
    return train.only(std::move(kept));
  }
};

}  // namespace skewbench::cleaners
