// Clustering by average linkage: two clusters are as far apart as their rows are on average, and the nearest two merge.
#pragma once

#include <algorithm>
#include <numeric>
#include <skewbench/sdk/types.hpp>

namespace skewbench::mwmote {

// For each row, the first row of its cluster once no two clusters are within `limit`.
// A merge never brings a cluster nearer to a third. So any two that are each other's nearest may merge at once, and a
// chain of nearest neighbours finds them all in time rows² (Murtagh 1983).
inline Indices link_by_average(const Matrix& rows, double limit) {
  const Index count = rows.rows();
  std::vector<double> triangle;
  triangle.reserve(count * (count - 1) / 2);
  for (Index a = 0; a < count; ++a)
    for (Index b = 0; b < a; ++b) triangle.push_back((rows.row(a) - rows.row(b)).norm());
  const auto apart = [&](Index a, Index b) -> double& {
    const Index later = std::max(a, b);
    return triangle[later * (later - 1) / 2 + std::min(a, b)];
  };

  Indices cluster_of(count);
  std::iota(cluster_of.begin(), cluster_of.end(), 0);
  Indices open = cluster_of;  // the clusters that may still merge
  std::vector<double> sizes(count, 1);
  Indices chain;
  while (open.size() > 1) {
    if (chain.empty()) chain.push_back(open.front());
    const Index last = chain.back();
    const Index before = chain.size() > 1 ? chain[chain.size() - 2] : -1;
    Index nearest = before;  // which wins a tie, so that the chain ends
    for (const Index other : open)
      if (other != last && (nearest < 0 || apart(last, other) < apart(last, nearest))) nearest = other;

    if (apart(last, nearest) > limit) {
      std::erase(open, last);
      chain.pop_back();
    } else if (nearest != before) {
      chain.push_back(nearest);
    } else {
      const Index stays = std::min(last, before);
      const Index goes = std::max(last, before);
      std::erase(open, goes);
      sizes[stays] += sizes[goes];
      for (const Index other : open)
        if (other != stays)
          apart(stays, other) += (apart(goes, other) - apart(stays, other)) * sizes[goes] / sizes[stays];
      std::ranges::replace(cluster_of, goes, stays);
      chain.resize(chain.size() - 2);
    }
  }
  return cluster_of;
}

}  // namespace skewbench::mwmote
