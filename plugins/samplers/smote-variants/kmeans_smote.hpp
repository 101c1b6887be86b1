// k-means SMOTE (Douzas, Bacao and Last 2018). All rows are clustered. A cluster counts if at least `balance` of its
// rows are positives, and more than k of them. It gets new rows in proportion to its sparsity
//
//   (mean distance between its n positives)^exponent / n
//
// and makes them by SMOTE among its own positives. The exponent is the number of features unless it is given.
//
// Departures. The total is exact. Where no cluster counts, the result is plain SMOTE. On a large table the centres and
// the mean distances come from samples of the rows, so that time grows no faster than they do.
#pragma once

#include <cmath>
#include <skewbench/toolkit/interpolation.hpp>
#include <skewbench/toolkit/kmeans.hpp>

namespace skewbench::variants {

struct Cluster {
  Index rows = 0;
  Indices positives;  // as indices among the positives
};

inline std::vector<Cluster> clusters_of(const DataView& train, Index count, Random random) {
  constexpr Index most_rows = 50'000;
  constexpr int most_rounds = 100;
  const Matrix sample = train.x()(random.choose(std::min(most_rows, train.rows()), train.rows()), Eigen::indexing::all);
  const Matrix centres = toolkit::kmeans(MatrixView(sample.data(), sample.rows(), sample.cols()),
                                         numerics::Points(toolkit::rows_of(sample)), count, most_rounds, random);
  const toolkit::Neighbours owners = toolkit::nearest(train.x(), centres, 1);
  std::vector<Cluster> clusters(centres.rows());
  for (Index row = 0, positive = 0; row < train.rows(); ++row) {
    Cluster& cluster = clusters[owners(row, 0)];
    ++cluster.rows;
    if (train.is_positive(row)) cluster.positives.push_back(positive++);
  }
  return clusters;
}

// Over the pairs of at most 1,000 evenly spaced rows.
inline double mean_distance(const Matrix& rows) {
  const Index count = std::min<Index>(rows.rows(), 1000);
  double total = 0;
  for (Index i = 0; i < count; ++i)
    for (Index j = 0; j < i; ++j)
      total += (rows.row(i * rows.rows() / count) - rows.row(j * rows.rows() / count)).norm();
  return 2 * total / static_cast<double>(count * (count - 1));
}

struct KmeansSmote {
  static constexpr About about{
      .name = "kmeans-smote",
      .summary = "SMOTE within mostly positive clusters, with more new rows in the sparser ones",
      .citation =
          "Douzas, G., Bacao, F. and Last, F. (2018), Improving imbalanced learning through a heuristic oversampling "
          "method based on k-means and SMOTE, Information Sciences 465, 1-20, doi:10.1016/j.ins.2018.06.056",
      .uses_threads = true};

  Index clusters = 8;
  Rate rate;
  int k = 2;
  double balance = 0.5;
  std::optional<double> exponent;

  void declare(Parameters& p) {
    p.add("clusters", clusters, "Clusters of all the rows").at_least(1).at_most(1e4);
    p.add("rate", rate, "How many rows to add");
    p.add("k", k, "Nearest positives of the cluster to choose a partner from").at_least(1);
    p.add("balance", balance, "The least share of positives in a cluster that gets rows").at_least(0).at_most(1);
    p.add("exponent", exponent, "Power of the mean distance in the sparsity (if not given: the number of features)")
        .at_least(0)
        .at_most(1e6);
  }

  std::string fingerprint() const { return numerics::simd_fingerprint(); }

  Data resample(const DataView& train, Random& random) const {
    const Index count = rate.rows_to_add(train);
    if (count == 0) return train.unchanged();
    const std::uint64_t seed = random.bits();
    const auto& all = train.shared([&] { return clusters_of(train, clusters, Random(seed)); }, clusters, seed);

    const Matrix positives = train.positives();
    const double power = exponent.value_or(static_cast<double>(train.features()));
    // A positive's weight is its cluster's sparsity over n. The powers overflow, so these are logarithms.
    Vector weights = Vector::Constant(positives.rows(), -std::numeric_limits<double>::infinity());
    toolkit::Neighbours partners;
    int used = 0;
    for (const auto& [rows, members] : all) {
      const auto n = static_cast<double>(members.size());
      if (std::ssize(members) <= k || n < balance * static_cast<double>(rows)) continue;
      if (used++ == 0) partners.resize(positives.rows(), k);
      const Matrix own = positives(members, Eigen::indexing::all);
      const double distance = std::clamp(mean_distance(own), 1e-300, 1e300);
      const toolkit::Neighbours near = toolkit::nearest_others(own, k);
      for (Index i = 0; i < own.rows(); ++i) {
        weights[members[i]] = power * std::log(distance) - 2 * std::log(n);
        for (Index j = 0; j < k; ++j) partners(members[i], j) = members[near(i, j)];
      }
    }
    train.fact("clusters_used", used);
    if (used == 0) {
      train.notice("no cluster has enough positives, so plain SMOTE was used. Raise clusters, or lower balance.");
      return toolkit::smote(train, count, Vector::Ones(positives.rows()), k, random);
    }
    const double highest = weights.maxCoeff();
    for (double& weight : weights) weight = std::exp(weight - highest);
    return train.with_positives(toolkit::interpolate(positives, count, weights, random,
                                                     [&](Index own) { return partners(own, random.index(k)); }));
  }
};

}  // namespace skewbench::variants
