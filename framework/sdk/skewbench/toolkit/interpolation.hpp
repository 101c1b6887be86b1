// What SMOTE and its variants share: dealing the new rows out to the positives, and placing each on a line.
#pragma once

#include <algorithm>
#include <string>

#include <skewbench/toolkit/neighbours.hpp>

namespace skewbench::toolkit {

// `count` seeds, of which each index gets its weight's share, rounded up or down so that the total is exact.
// This is systematic sampling in random order: it is unbiased, and with equal weights the remainder is a draw without
// replacement. At least one weight must be above 0.
inline Indices deal(Index count, const Vector& weights, Random& random) {
  const Indices order = random.choose(weights.size(), weights.size());
  double total = 0;
  for (const Index index : order) total += weights[index];
  const double offset = random.uniform();
  Indices seeds;
  double passed = 0;
  for (const Index index : order) {
    passed += weights[index];
    const auto share = static_cast<double>(count) * passed / total;
    seeds.resize(passed == total ? count : std::min(count, static_cast<Index>(share + offset)), index);
  }
  std::ranges::sort(seeds);
  return seeds;
}

// `count` rows x + u·(x′ − x), with x a positive dealt by `weights`, x′ the positive partner_of(x) and u ~ U(0, 1).
template <class Partner>
Matrix interpolate(const Matrix& positives, Index count, const Vector& weights, Random& random, Partner partner_of) {
  Matrix added(count, positives.cols());
  Index row = 0;
  for (const Index seed : deal(count, weights, random)) {
    const Index partner = partner_of(seed);
    added.row(row++) = positives.row(seed) + random.uniform() * (positives.row(partner) - positives.row(seed));
  }
  return added;
}

// A random member of the seed's group, which is the seed itself only if it is alone there.
inline Index any_other(const Indices& group, Index seed, Random& random) {
  if (group.size() == 1) return seed;
  const Index drawn = group[random.index(std::ssize(group) - 1)];
  return drawn == seed ? group.back() : drawn;
}

// k, or as many other positives as there are.
inline Index usable_neighbours(const DataView& train, Index k) {
  const Index used = std::min(k, train.positive_count() - 1);
  if (used < k) train.notice("too few positives for k=" + std::to_string(k) + " neighbours, so k was lowered.");
  return used;
}

// interpolate() with x′ one of the k positives that are nearest to x.
inline Data smote(const DataView& train, Index count, const Vector& weights, Index k, Random& random) {
  const Matrix positives = train.positives();
  if (positives.rows() == 1) {
    train.notice("there is only one positive, so the new rows are copies of it.");
    return train.with_positives(positives.replicate(count, 1));
  }
  const Index used = usable_neighbours(train, k);
  const Neighbours& near = train.shared([&] { return nearest_others(positives, used); }, used);
  return train.with_positives(
      interpolate(positives, count, weights, random, [&](Index seed) { return near(seed, random.index(used)); }));
}

// For each positive, the share of negatives among its `count` nearest rows of either class.
inline const Vector& negative_shares(const DataView& train, Index count) {
  const Index used = std::min(count, train.rows() - 1);
  if (used < count) train.notice("there are too few rows for " + std::to_string(count) + " neighbours, so all count.");
  const auto compute = [&] {
    const Neighbours near = nearest(train.positives(), train.x(), used, train.positive_rows());
    const auto is_negative = [&](Index row) { return train.is_positive(row) ? 0.0 : 1.0; };
    return Vector(near.unaryExpr(is_negative).rowwise().sum() / static_cast<double>(used));
  };
  return train.shared(compute, used);
}

}  // namespace skewbench::toolkit
