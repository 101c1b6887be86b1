// MWMOTE, Geometric SMOTE and SMOTE-IPF, against brute force and closed forms.
#include <doctest/doctest.h>

#include <numbers>
#include <set>

#include "calling.hpp"
#include "matrices.hpp"
#include "samplers/mwmote/linkage.hpp"
#include "samplers/smote-ipf/c45.hpp"

namespace skewbench::testing {
namespace {

// Tries every two clusters for each merge.
Indices link_slowly(const Matrix& rows, double limit) {
  Indices cluster_of(rows.rows());
  std::iota(cluster_of.begin(), cluster_of.end(), 0);
  while (true) {
    Matrix sums = Matrix::Zero(rows.rows(), rows.rows());
    Matrix pairs = sums;
    for (Index a = 0; a < rows.rows(); ++a)
      for (Index b = 0; b < rows.rows(); ++b) {
        if (cluster_of[a] >= cluster_of[b]) continue;
        sums(cluster_of[a], cluster_of[b]) += (rows.row(a) - rows.row(b)).norm();
        ++pairs(cluster_of[a], cluster_of[b]);
      }
    const Matrix means = (pairs.array() > 0).select(sums.cwiseQuotient(pairs), INFINITY);
    Index stays = 0;
    Index goes = 0;
    if (means.minCoeff(&stays, &goes) > limit) return cluster_of;
    std::ranges::replace(cluster_of, goes, stays);
  }
}

TEST_CASE("average linkage by a chain of neighbours gives the clusters of merging the nearest two each time") {
  for (const std::uint64_t seed : {1, 2, 3}) {
    core::Samples data = blobs(15, 25, 2, 3, seed);
    matrix(data.x).row(7) = matrix(data.x).row(30);
    for (const double limit : {0.0, 0.5, 1.5, 3.0, 100.0})
      CHECK(mwmote::link_by_average(matrix(data.x), limit) == link_slowly(matrix(data.x), limit));
  }
}

Indices nearest_among(const MatrixView& x, Index row, Indices among, std::size_t k) {
  std::erase(among, row);
  std::ranges::stable_sort(among, {}, [&](Index other) { return (x.row(row) - x.row(other)).norm(); });
  among.resize(std::min(k, among.size()));
  return among;
}

Indices rows_where(const core::Samples& data, auto holds) {
  Indices rows;
  for (Index i = 0; i < std::ssize(data.y); ++i)
    if (holds(i)) rows.push_back(i);
  return rows;
}

TEST_CASE("MWMOTE deals its rows by the paper's selection weights, and keeps them within a cluster") {
  const core::Samples train = blobs(30, 120, 2, 1.5);
  const MatrixView x = matrix(train.x);
  const auto positive = [&](Index row) { return train.y[row] == 1; };
  const Indices all = rows_where(train, [](Index) { return true; });
  const Indices negatives = rows_where(train, std::not_fn(positive));
  const Indices clean = rows_where(
      train, [&](Index row) { return positive(row) && std::ranges::any_of(nearest_among(x, row, all, 5), positive); });
  REQUIRE(clean.size() < 30);
  std::set<Index> border;
  double spacing = 0;
  for (const Index row : clean) {
    for (const Index negative : nearest_among(x, row, negatives, 3)) border.insert(negative);
    spacing += (x.row(row) - x.row(nearest_among(x, row, clean, 1)[0])).norm() / static_cast<double>(clean.size());
  }
  Vector weights = Vector::Zero(x.rows());
  for (const Index negative : border) {
    Vector closeness = Vector::Zero(x.rows());
    for (const Index row : nearest_among(x, negative, clean, 15))
      closeness[row] = std::min(1 / ((x.row(row) - x.row(negative)).norm() / 2), 5.0) / 5 * 2;
    weights += closeness.cwiseProduct(closeness / closeness.sum());
  }

  // Where no cluster merges, each new row is a copy of its seed.
  const core::Matrix copies = resample("mwmote:rate=10000%,cp=0", train).added.x;
  for (const Index row : all) {
    const auto count = static_cast<double>((matrix(copies).col(0).array() == x(row, 0)).count());
    CHECK(std::abs(count - 3000 * weights[row] / weights.sum()) < 1);
  }

  const Matrix members = positives(train);
  const Indices cluster_of = link_slowly(members, 3 * spacing);
  host::Remarks remarks;
  const core::Matrix added = resample("mwmote", train, 1, &remarks).added.x;
  CHECK(fact(remarks, "clusters") == std::set(cluster_of.begin(), cluster_of.end()).size());
  CHECK((fact(remarks, "clusters") > 2 && fact(remarks, "clusters") < 15));
  for (Index i = 0; i < matrix(added).rows(); ++i) {
    const Row row = matrix(added).row(i);
    double detour = INFINITY;
    for (Index a = 0; a < 30; ++a)
      for (Index b = 0; b < 30; ++b)
        if (cluster_of[a] == cluster_of[b])
          detour = std::min(detour, (row - members.row(a)).norm() + (row - members.row(b)).norm() -
                                        (members.row(a) - members.row(b)).norm());
    CHECK(detour < 1e-12);
  }
}

TEST_CASE("Geometric SMOTE fills the part of the ball that its parameters leave, evenly") {
  // One positive at the origin, whose nearest negative is 2 away along the first feature.
  core::Samples train{core::Matrix(3, 3), {1, 0, 0}};
  matrix(train.x) << 0, 0, 0, 2, 0, 0, 0, 5, 0;
  const auto draws = [&](const std::string& options) -> Matrix {
    return matrix(resample("geometric-smote:rate=1000000%," + options, train).added.x) / 2;
  };
  const auto near = [](double value) { return doctest::Approx(value).epsilon(0.01); };
  const Matrix ball = draws("truncation=0");
  CHECK(ball.rowwise().norm().maxCoeff() <= 1);
  CHECK(ball.colwise().mean().norm() < 0.02);
  for (Index j = 0; j < 3; ++j) CHECK(ball.col(j).cwiseAbs2().mean() == near(1.0 / 5));

  const Matrix half = draws("truncation=1");
  CHECK((half.col(0).minCoeff() >= 0 && half.col(0).mean() == near(3.0 / 8)));
  CHECK(draws("truncation=-1").col(0).mean() == near(-3.0 / 8));
  CHECK(draws("truncation=0.4").col(0).minCoeff() == near(-0.6));
  const Matrix flat = draws("deformation=0.5");
  CHECK((flat.col(0).cwiseAbs2().mean() == near(1.0 / 5) && flat.col(1).cwiseAbs2().mean() == near(1.0 / 20)));
}

TEST_CASE("Geometric SMOTE's ball reaches to a positive, a negative or the nearer of the two") {
  // Two positives 1 apart. The first has a negative at 0.2, and the second has none within 1.2.
  core::Samples train{core::Matrix(3, 1), {1, 1, 0}};
  matrix(train.x) << 0, 1, -0.2;
  const auto range = [&](const std::string& options) {
    const core::Matrix added = resample("geometric-smote:rate=100000%," + options, train).added.x;
    return std::pair{std::lround(10 * matrix(added).minCoeff()), std::lround(10 * matrix(added).maxCoeff())};
  };
  CHECK(range("truncation=0,selection=minority") == std::pair{-10L, 20L});
  CHECK(range("truncation=0,selection=majority") == std::pair{-2L, 22L});
  CHECK(range("truncation=0,selection=combined") == std::pair{-2L, 20L});
}

TEST_CASE("C4.5 expects the errors of Quinlan's example, finds a box, and prunes the noise in it") {
  CHECK(ipf::pessimistic_errors(6, 0) / 6 == doctest::Approx(0.206).epsilon(1e-3));
  CHECK(ipf::pessimistic_errors(9, 0) / 9 == doctest::Approx(0.143).epsilon(1e-3));
  CHECK(ipf::pessimistic_errors(16, 1) / 16 == doctest::Approx(0.157).epsilon(3e-3));

  core::Samples data = blobs(0, 1200, 4);
  const auto in_box = [&](std::size_t i) { return data.x.row(i)[1] > -0.5 && std::abs(data.x.row(i)[3]) < 1; };
  for (std::size_t i = 0; i < 1200; ++i) data.y[i] = in_box(i) != (i % 10 == 0) ? 1 : 0;
  const ipf::C45 tree(matrix(data.x), data.y, 2, rows_where(data, [](Index) { return true; }));
  const auto wrong = [&](Index i) { return (tree.label_of(data.x.row(i).data()) == 1) != in_box(i); };
  CHECK(rows_where(data, wrong).size() < 20);  // a tree that kept the noise would have 120
}

TEST_CASE("SMOTE-IPF removes mislabelled rows of both classes and the new rows that they lead astray") {
  const core::Samples sound = blobs(100, 400, 2, 12);
  CHECK(resample("smote-ipf", sound) == resample("smote", sound));

  core::Samples train = sound;
  core::Rows clean;
  for (std::uint32_t i = 0; i < 500; ++i) {
    if (i % 60 == 0)
      train.y[i] = 1 - train.y[i];
    else
      clean.push_back(i);
  }
  const auto astray = [](const host::SamplerOutput& sample) {
    return (matrix(sample.added.x).rowwise().sum().array() < 2).count();
  };
  const host::SamplerOutput filtered = resample("smote-ipf", train);
  CHECK(std::ranges::includes(clean, filtered.kept));
  CHECK(filtered.kept.size() > 480);
  CHECK(astray(resample("smote", train)) > 10);
  CHECK(astray(filtered) == 0);

  const core::Samples mixed = blobs(100, 400, 2, 1);
  CHECK(resample("smote-ipf:vote=consensus", mixed).kept.size() > resample("smote-ipf", mixed).kept.size());
}

TEST_CASE("SMOTE-IPF keeps a class that its trees never call") {
  host::Remarks remarks;
  CHECK(resample("smote-ipf:rate=0%", blobs(3, 200, 2, 0), 1, &remarks).kept.size() == 203);
  CHECK(mentions(remarks, "whole class"));
}

}  // namespace
}  // namespace skewbench::testing
