#include <doctest/doctest.h>

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>

#include "calling.hpp"
#include "matrices.hpp"

namespace skewbench::testing {
namespace {

Matrix covariance(const Matrix& x) {
  const Matrix centred = x.rowwise() - x.colwise().mean();
  return centred.transpose().lazyProduct(centred) / static_cast<double>(x.rows() - 1);
}

// The talk's M(sigma) as it is printed, in extended precision. `q` holds the squared Mahalanobis distances.
double best_sigma(const Matrix& q, long double m) {
  const long double n = q.rows();
  std::pair<long double, double> best{INFINITY, 0};
  for (int step = 2; step <= 40; ++step) {
    const long double sigma = step / 20.0L;
    long double wide = 0;
    long double narrow = 0;
    for (Index i = 0; i < q.rows(); ++i) {
      for (Index j = 0; j < q.rows(); ++j) {
        const long double term = std::exp(-q(i, j) / (4 * sigma * sigma));
        wide += term;
        narrow += i == j ? 0 : term * term;  // the diagonal cancels the formula's 2/n
      }
    }
    best = std::min(best, {std::pow(sigma, -m) * (std::pow(2.0L, -m / 2) * wide - 2 * narrow) / (n * n), step / 20.0});
  }
  return best.second;
}

double best_sigma(const Matrix& x, const Matrix& spread) {
  const Matrix solved = Eigen::MatrixXd(spread).llt().solve(Eigen::MatrixXd(x.transpose())).transpose();
  const Matrix q = Matrix::NullaryExpr(
      x.rows(), x.rows(), [&](Index i, Index j) { return (x.row(i) - x.row(j)).dot(solved.row(i) - solved.row(j)); });
  return best_sigma(q, x.cols());
}

host::Remarks remarks_of(std::string_view spec, const core::Samples& train) {
  host::Remarks remarks;
  resample(spec, train, 1, &remarks);
  return remarks;
}

double sigma_of(std::string_view spec, const core::Samples& train) { return fact(remarks_of(spec, train), "sigma"); }

core::Samples correlated(std::size_t positives, std::uint64_t seed = 1) {
  core::Samples train = blobs(positives, 20, 3, 1.5, seed);
  auto x = matrix(train.x);
  for (auto row : x.rowwise()) row = Row{{row[0], 3 * row[0] + row[1], 0.2 * row[2] - row[1]}};
  return train;
}

TEST_CASE("PDFOS picks the talk's sigma on Satimage, and 0.50 on Haberman") {
  CHECK(sigma_of("pdfos:rate=0%", read_samples("satimage")) == 0.90);
  CHECK(sigma_of("pdfos:rate=0%", read_samples("haberman")) == 0.50);
}

TEST_CASE("PDFOS picks the sigma that minimises M by brute force, with and without a ridge") {
  for (std::uint64_t seed = 1; seed <= 5; ++seed) {
    const core::Samples train = correlated(8 * seed, seed);
    const Matrix x = positives(train);
    CHECK(sigma_of("pdfos", train) == best_sigma(x, covariance(x)));
    CHECK(sigma_of("pdfos:ridge=0.5", train) == best_sigma(x, covariance(x) + 0.5 * Matrix::Identity(3, 3)));
  }
}

TEST_CASE("among so many positives that their pairs are tallied, sigma is still that of brute force") {
  const core::Samples train = correlated(800, 1);
  const Matrix x = positives(train);
  CHECK(sigma_of("pdfos:rate=0%", train) == best_sigma(x, covariance(x)));
}

TEST_CASE("PDFOS finds sigma in so many dimensions that sigma^-m overflows a double") {
  const core::Samples train = blobs(12, 20, 400);
  const Matrix x = positives(train);
  const Matrix ridged = covariance(x) + 0.001 * Matrix::Identity(400, 400);
  CHECK(sigma_of("pdfos:ridge=0.001", train) == best_sigma(x, ridged));
  // Whitened in their own span, n rows are the corners of a simplex with squared side 2(n - 1).
  CHECK(sigma_of("pdfos", train) == best_sigma(22 * (Matrix::Ones(12, 12) - Matrix::Identity(12, 12)), 11));
}

TEST_CASE("PDFOS noise has covariance sigma^2 S when features are correlated") {
  const core::Samples train = correlated(30);
  const Matrix spread = covariance(positives(train));
  // A new row is a drawn positive, of covariance S (n - 1) / n, plus independent noise.
  const auto noise = [&](std::string_view spec) -> Matrix {
    return covariance(matrix(resample(spec, train).added.x)) - spread * 29 / 30;
  };
  const Matrix expected = 9 * spread;
  CHECK((noise("pdfos:rate=100000%,sigma=3") - expected).norm() < 0.03 * expected.norm());
  const Matrix ridged = 9 * (spread + 4 * Matrix::Identity(3, 3));
  CHECK((noise("pdfos:rate=100000%,sigma=3,ridge=4") - ridged).norm() < 0.03 * ridged.norm());
}

TEST_CASE("PDFOS stays in the span of the positives when their covariance is singular") {
  const core::Samples full = correlated(25);
  core::Samples train{core::Matrix(full.x.rows, 5), full.y};
  matrix(train.x) << matrix(full.x), matrix(full.x).rowwise().sum(), Vector::Constant(45, 0.1);
  CHECK(sigma_of("pdfos", train) == sigma_of("pdfos", full));
  CHECK(fact(remarks_of("pdfos", train), "rank") == 3);

  const Matrix added = matrix(resample("pdfos:rate=400%", train).added.x);
  REQUIRE(added.rows() == 100);
  CHECK((added.leftCols(3).rowwise().sum() - added.col(3)).cwiseAbs().maxCoeff() < 1e-9);
  CHECK((added.col(4).array() == 0.1).all());
}

TEST_CASE("PDFOS noise has covariance sigma^2 S with more features than positives") {
  const core::Samples train = blobs(4, 10, 7);
  const Matrix expected = (4 + 0.75) * covariance(positives(train));
  const Matrix found = covariance(matrix(resample("pdfos:rate=500000%,sigma=2", train).added.x));
  CHECK((found - expected).norm() < 0.04 * expected.norm());
}

TEST_CASE("PDFOS copies positives that are all the same, and says so") {
  for (const std::size_t count : {1, 3}) {
    core::Samples train = blobs(count, 9, 2);
    for (std::size_t i = 0; i < train.y.size(); ++i)
      if (train.y[i] != 0) matrix(train.x).row(i).setConstant(0.1);
    host::Remarks remarks;
    const host::SamplerOutput sample = resample("pdfos", train, 1, &remarks);
    CHECK(sample.added.x.rows == 9 - count);
    CHECK((matrix(sample.added.x).array() == 0.1).all());
    CHECK(mentions(remarks, "copies"));
  }
}

TEST_CASE("duplicate positives drive sigma to the bottom of the grid, unless the search leaves them out") {
  const core::Samples once = correlated(20);
  core::Samples twice{core::Matrix(80, 3), once.y};
  matrix(twice.x) << matrix(once.x), matrix(once.x);
  twice.y.insert(twice.y.end(), once.y.begin(), once.y.end());
  CHECK(sigma_of("pdfos", twice) == 0.10);
  CHECK(mentions(remarks_of("pdfos", twice), "unique"));
  CHECK(sigma_of("pdfos:unique=true", twice) == best_sigma(positives(once), covariance(positives(twice))));
  CHECK(remarks_of("pdfos:unique=true", twice).notices.empty());
  CHECK(mentions(remarks_of("pdfos:max_sigma=0.2", once), "max_sigma"));
  CHECK(mentions(remarks_of("pdfos:min_sigma=1.9", once), "min_sigma"));
  CHECK_THROWS_AS(resample("pdfos:min_sigma=3", once), host::MethodError);
}

TEST_CASE("PDFOS gives the same rows and remarks alone and inside a sweep") {
  const core::Samples train = correlated(30);
  const host::Method method = sampler("pdfos").method;
  host::Session session = method.open(train);
  for (const char* spec : {"pdfos:rate=100%", "pdfos:rate=300%", "pdfos:rate=300%,ridge=1", "pdfos:rate=50%,sigma=1",
                           "pdfos:rate=100%,max_sigma=0.3", "pdfos:rate=100%,tolerance=0.1", "pdfos:rate=100%"}) {
    host::Remarks alone;
    host::Remarks swept;
    CHECK(session.resample(sampler(spec).settings, 7, swept) == resample(spec, train, 7, &alone));
    CHECK(swept.facts == alone.facts);
    CHECK(swept.notices == alone.notices);
  }
}

}  // namespace
}  // namespace skewbench::testing
