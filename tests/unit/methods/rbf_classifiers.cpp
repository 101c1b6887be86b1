// k-means + WLSE, the beta kernel, and what all four classifiers of the talks promise.
#include <doctest/doctest.h>

#include <Eigen/Cholesky>
#include <array>
#include <cfloat>
#include <numeric>

#include "calling.hpp"
#include "matrices.hpp"

namespace skewbench::testing {
namespace {

// A model, with all that has to outlive it.
struct Fitted {
  Fitted(std::string_view spec, core::Samples rows)
      : train(std::move(rows)),
        configured(classifier(spec)),
        session(configured.method.open(train)),
        model(session.fit(configured.settings, {}, 1, remarks)) {}

  core::Samples train;
  Configured configured;
  host::Remarks remarks;
  host::Session session;
  host::Model model;
};

core::Samples slice(const core::Samples& samples, Index first, Index count) {
  core::Samples part{core::Matrix(count, samples.x.columns),
                     core::Labels(samples.y.begin() + first, samples.y.begin() + first + count)};
  matrix(part.x) = matrix(samples.x).middleRows(first, count);
  return part;
}

core::Samples on_a_line(const std::vector<double>& places, core::Labels labels) {
  core::Samples samples{core::Matrix(places.size(), 1), std::move(labels)};
  samples.x.values.assign(places.begin(), places.end());
  return samples;
}

// The sums of K over the positives and over the negatives, for each of `rows`.
Matrix kernel_sums(const core::Samples& train, const core::Matrix& rows, double sigma) {
  Matrix classes(train.y.size(), 2);
  classes << (1 + signs(train).array()) / 2, (1 - signs(train).array()) / 2;
  return gaussians(matrix(rows), matrix(train.x), sigma).lazyProduct(classes);
}

TEST_CASE("k-means + WLSE solves the normal equations on the means of well-separated clusters") {
  core::Samples train = blobs(30, 60, 2);
  Matrix means = Matrix::Zero(6, 2);
  for (Index i = 0; i < 90; ++i) {
    matrix(train.x).row(i) += Row{{300.0 * static_cast<double>(i % 3), 300.0 * static_cast<double>(i % 2)}};
    means.row(i % 6) += matrix(train.x).row(i) / 15;
  }
  const Eigen::MatrixXd g = gaussians(matrix(train.x), means, 200);
  for (const double rho : {1.0, 4.0}) {
    const Eigen::MatrixXd weighted = vector(class_weights(train, rho)).asDiagonal() * g;
    const Eigen::MatrixXd normal = weighted.transpose().lazyProduct(g) + 0.5 * Eigen::MatrixXd::Identity(6, 6);
    const Vector expected = g * normal.llt().solve(weighted.transpose().lazyProduct(signs(train)));
    const Vector scores = vector(fit_and_score("kmeans-wlse:centres=6,sigma=200,lambda=0.5", train, train.x, rho));
    CHECK((scores - expected).cwiseAbs().maxCoeff() < 1e-5);
  }
}

TEST_CASE("k-means + WLSE takes fewer centres when there are few different rows, and says so") {
  const Fitted fitted("kmeans-wlse", on_a_line({0, 0, 0, 1, 1, 3}, {0, 0, 0, 1, 1, 0}));
  CHECK(fact(fitted.remarks, "nodes") == 3);
  CHECK(mentions(fitted.remarks, "fewer different rows"));
  CHECK((vector(fitted.model.score(fitted.train.x)) - signs(fitted.train)).cwiseAbs().maxCoeff() < 1e-3);
}

TEST_CASE("the beta kernel equals its closed form") {
  const core::Samples train = blobs(15, 45, 4);
  const core::Matrix rows = blobs(10, 11, 4, 1.5, 2).x;
  for (const auto& [likelihood, factors] : {std::pair{"weighted", Row{{0.75, 0.25}}}, {"plain", Row{{1.0, 1.0}}}}) {
    const Fitted fitted(std::string("beta-kernel:sigma=0.8,alpha=0.7,beta=9.3,likelihood=") + likelihood, train);
    const Matrix counts = (kernel_sums(train, rows, 0.8) * factors.asDiagonal()).rowwise() + Row{{0.7, 9.3}};
    const Matrix outputs = matrix(fitted.model.outputs(rows));
    const Vector odds = counts.col(0).cwiseQuotient(counts.col(1));
    CHECK((outputs.leftCols(2) - counts).cwiseAbs().maxCoeff() < 1e-5);
    CHECK((outputs.col(2).array() - odds.array() / (1 + odds.array())).abs().maxCoeff() < 1e-6);
    CHECK((vector(fitted.model.score(rows)).array() - odds.array().log()).abs().maxCoeff() < 1e-6);
  }
}

TEST_CASE("the beta kernel's interval holds the quantiles of the posterior") {
  // At the positives the posterior is Beta(3, 1), whose distribution function is p^3.
  const Fitted fitted("beta-kernel:sigma=0.1,likelihood=plain", on_a_line({0, 0, 9}, {1, 1, 0}));
  const Matrix outputs = matrix(fitted.model.outputs(fitted.train.x));
  CHECK((outputs.row(0) - Row{{3, 1, 0.75, std::cbrt(0.025), std::cbrt(0.975)}}).norm() < 1e-12);
}

TEST_CASE("the beta kernel stays right at widths where its sums underflow") {
  const core::Samples train = blobs(15, 45, 4);
  const core::Matrix rows = blobs(30, 30, 4, 1.5, 2).x;
  // Far below single precision, the score is still the difference of the sums.
  const Vector expected = kernel_sums(train, rows, 0.07) * Vector{{0.75, -0.25}};
  REQUIRE(expected.cwiseAbs().minCoeff() < 1e-60);
  const Vector narrow = vector(fit_and_score("beta-kernel:sigma=0.07", train, rows));
  CHECK((narrow.array() / expected.array() - 1).abs().maxCoeff() < 1e-2);

  // Below double precision, it has the sign of the nearest row's class.
  for (const char* spec : {"beta-kernel:sigma=1e-3", "beta-kernel:sigma=1e-200"}) {
    const std::vector<double> scores = fit_and_score(spec, train, rows);
    for (Index i = 0; i < 60; ++i) {
      Index nearest = 0;
      (matrix(train.x).rowwise() - matrix(rows).row(i)).rowwise().squaredNorm().minCoeff(&nearest);
      CHECK(scores[i] == signs(train)[nearest] * DBL_MIN);
    }
  }
}

TEST_CASE("at a fixed width, any batches equal one fit on all rows") {
  const core::Samples start = blobs(5, 15, 3);
  for (const char* spec : {"beta-kernel:sigma=0.7", "beta-kernel:sigma=0.7,likelihood=plain"}) {
    core::Samples all = start;
    Fitted online(spec, start);
    for (const core::Samples& batch : {blobs(0, 300, 3, 1.5, 2), blobs(20, 0, 3, 1.5, 3), blobs(7, 9, 3, 1.5, 4)}) {
      online.model.update(batch, online.remarks);
      online.model = online.configured.method.load(online.model.save());
      all.x.rows += batch.x.rows;
      all.x.values.insert(all.x.values.end(), batch.x.values.begin(), batch.x.values.end());
      all.y.insert(all.y.end(), batch.y.begin(), batch.y.end());
      CHECK(online.model.score(all.x) == fit_and_score(spec, all, all.x));
    }
  }
}

TEST_CASE("the beta kernel's leave-one-out scores equal those of refitting without each row") {
  core::Samples train = blobs(6, 30, 2);
  core::Rows order(train.y.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_partition(order, [&](std::uint32_t row) { return train.y[row] != 0; });
  train = train.select(order);
  for (const char* spec : {"beta-kernel:sigma=0.7", "beta-kernel:sigma=0.2,likelihood=plain,beta=9"}) {
    const std::vector<double> scores = Fitted(spec, train).model.leave_one_out(train.y.size());
    for (std::uint32_t row = 0; row < train.y.size(); ++row) {
      core::Rows others;
      for (std::uint32_t other = 0; other < train.y.size(); ++other)
        if (other != row) others.push_back(other);
      CHECK(std::abs(scores[row] - fit_and_score(spec, train.select(others), train.select({row}).x)[0]) < 1e-4);
    }
  }
}

TEST_CASE("by the talk's rule each batch brings its own factors, and a batch of one class takes the running ones") {
  const core::Samples first = blobs(5, 15, 2);
  const core::Samples second = blobs(1, 9, 2, 1.5, 2);
  const core::Samples third = blobs(0, 10, 2, 1.5, 3);
  Fitted fitted("beta-kernel:sigma=1,likelihood=per-batch", first);
  Matrix expected = Matrix::Ones(20, 2) + kernel_sums(first, first.x, 1) * Row{{0.75, 0.25}}.asDiagonal();
  fitted.model = fitted.configured.method.load(fitted.model.save());
  fitted.model.update(second, fitted.remarks);
  expected += kernel_sums(second, first.x, 1) * Row{{0.9, 0.1}}.asDiagonal();
  fitted.model.update(third, fitted.remarks);
  expected += kernel_sums(third, first.x, 1) * 6 / 40;
  CHECK((Matrix(matrix(fitted.model.outputs(first.x))).leftCols(2) - expected).cwiseAbs().maxCoeff() < 1e-5);
}

constexpr std::array names{"kmeans-wlse", "loo-auc-ofs", "pso-ofs", "beta-kernel"};

TEST_CASE("the talks' classifiers give the same bits alone and inside a sweep") {
  const core::Samples train = blobs(25, 70, 3);
  const std::vector<std::vector<std::string>> sweeps{
      {"kmeans-wlse:width=1", "kmeans-wlse:width=0.5", "kmeans-wlse:centres=7", "kmeans-wlse:iterations=1"},
      {"loo-auc-ofs:width=1", "loo-auc-ofs:width=0.5", "loo-auc-ofs:width=0.5,memory=0.01", "loo-auc-ofs:width=1"},
      {"pso-ofs:steps=3", "pso-ofs:steps=3,particles=7"},
      {"beta-kernel:width=1", "beta-kernel:width=0.1", "beta-kernel:alpha=2", "beta-kernel:likelihood=plain"}};
  for (const auto& sweep : sweeps) {
    const Configured first = classifier(sweep.front());
    host::Session session = first.method.open(train);
    for (const std::string& spec : sweep) {
      for (const std::uint64_t seed : {1, 1, 2}) {
        CAPTURE(spec);
        const core::Matrix rows = blobs(10, 10, 3, 1.5, seed).x;
        const double rho = spec.starts_with("beta") ? 1 : static_cast<double>(1 + seed);
        host::Remarks remarks;
        CHECK(session.fit(classifier(spec).settings, class_weights(train, rho), seed, remarks).score(rows) ==
              fit_and_score(spec, train, rows, rho, seed));
      }
    }
  }
}

TEST_CASE("the talks' classifiers score a row the same alone, in a batch, and after saving") {
  const core::Samples test = blobs(20, 21, 3, 1.5, 2);
  for (const std::string name : names) {
    CAPTURE(name);
    const Fitted fitted(name, blobs(25, 70, 3));
    const std::vector<double> scores = fitted.model.score(test.x);
    for (Index i = 0; i < 41; ++i) CHECK(fitted.model.score(slice(test, i, 1).x).front() == scores[i]);
    CHECK(fitted.configured.method.load(fitted.model.save()).score(test.x) == scores);
  }
}

TEST_CASE("a heavier positive class gets more rows called positive") {
  const core::Samples train = blobs(40, 200, 2, 1);
  for (const std::string& name : std::vector<std::string>{"kmeans-wlse", "loo-auc-ofs", "pso-ofs"}) {
    CAPTURE(name);
    const auto called = [&](double rho) {
      return (vector(fit_and_score(name, train, train.x, rho)).array() > 0).count();
    };
    CHECK(called(20) > called(1) + 20);
  }
}

TEST_CASE("the talks' classifiers give finite scores on awkward data") {
  core::Samples constant_feature = blobs(10, 30, 3);
  matrix(constant_feature.x).col(1).setConstant(7);
  core::Samples all_the_same = blobs(5, 15, 2);
  matrix(all_the_same.x).setConstant(0.1);
  core::Samples duplicates = blobs(10, 30, 2);
  matrix(duplicates.x) = matrix(duplicates.x).cwiseSign();
  core::Samples huge = blobs(10, 30, 2);
  matrix(huge.x) *= 1e30;
  for (const core::Samples& train :
       {constant_feature, all_the_same, duplicates, huge, blobs(2, 30, 3), blobs(1, 1, 1), blobs(4, 8, 200)}) {
    core::Matrix rows = train.x;
    matrix(rows).row(0).setConstant(-1e300);
    for (const std::string name : names) {
      CAPTURE(name);
      CHECK(vector(fit_and_score(name, train, rows)).allFinite());
    }
  }
}

}  // namespace
}  // namespace skewbench::testing
