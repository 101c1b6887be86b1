// The leave-one-out recursion, and the two classifiers that are built on it.
#include <skewbench/toolkit/forward_selection.hpp>

#include <doctest/doctest.h>

#include <Eigen/Cholesky>
#include <skewbench/numerics/simd.hpp>

#include "calling.hpp"
#include "classifiers/pso-ofs/nodes.hpp"
#include "classifiers/pso-ofs/swarm.hpp"
#include "matrices.hpp"

namespace skewbench::testing {
namespace {

using toolkit::Candidate;
using toolkit::ForwardSelection;
using Columns = Eigen::MatrixXd;

Vector ridge_fit(const Columns& x, const Vector& y, const Vector& weights, double lambda) {
  const Columns weighted = weights.asDiagonal() * x;
  Columns normal = weighted.transpose().lazyProduct(x);
  normal.diagonal().array() += lambda;
  return normal.llt().solve(weighted.transpose().lazyProduct(y));
}

Vector refitted_margins(const Columns& x, const Vector& y, const Vector& weights, double lambda) {
  return Vector::NullaryExpr(y.size(), [&](Index row) {
    Vector without = weights;
    without[row] = 0;
    return y[row] * x.row(row).dot(ridge_fit(x, y, without, lambda));
  });
}

// Each column less its weighted regression on those before it.
Columns orthogonal(const Columns& g, const Vector& weights) {
  Columns p = g;
  for (Index i = 1; i < g.cols(); ++i) p.col(i) -= g.leftCols(i) * ridge_fit(g.leftCols(i), g.col(i), weights, 0);
  return p;
}

double cost_of_misses(const Vector& margins, const Vector& costs) {
  return (margins.array() <= 0).select(costs, 0).sum();
}

template <class Check>
void at_every_simd_level(Check check) {
  const std::string before = numerics::simd_level();
  for (const std::string& level : numerics::simd_levels()) {
    CAPTURE(level);
    numerics::set_simd_level(level);
    check();
  }
  numerics::set_simd_level(before);
}

// Adds Gaussians on the first rows one by one, and assesses all that are left at each stage.
void check_against_refits(Index rows, Index count, double rho, double lambda) {
  const core::Samples train = blobs(rows / 4, rows - rows / 4, 3);
  const Vector y = signs(train);
  const Vector weights = vector(class_weights(train, rho));
  ForwardSelection selection(y, weights, weights, lambda);
  Eigen::MatrixXf columns = Eigen::MatrixXf::Constant(selection.padded_rows(), count, 0.5F);
  columns.topRows(rows) = gaussians(matrix(train.x), matrix(train.x).topRows(count), 1.2).cast<float>();
  const Columns g = columns.topRows(rows).cast<double>();
  const Columns p = orthogonal(g, weights);
  std::vector<Vector> expected(count);
  for (Index k = 0; k < count; ++k) expected[k] = refitted_margins(p.leftCols(k + 1), y, weights, lambda);

  at_every_simd_level([&] {
    selection = ForwardSelection(y, weights, weights, lambda);
    std::vector<Candidate> candidates(count);
    for (Index k = 0; k < count; ++k) candidates[k].column = columns.col(k).data();
    for (Index k = 0; k < count; ++k) {
      if (k % 3 == 2) candidates[k].forget_column();
      selection.assess(candidates, ForwardSelection::SquaredError::compute);
      for (Index added = 0; added < k; ++added) CHECK(candidates[added].loss == Candidate::rejected);
      CHECK(candidates[k].loss == cost_of_misses(expected[k], weights));
      CHECK(candidates[k].squared_error ==
            doctest::Approx(weights.dot((1 - expected[k].array()).square().matrix())).epsilon(1e-9));
      selection.add(candidates[k]);
      CHECK((selection.margins() - expected[k]).cwiseAbs().maxCoeff() < 1e-10);
    }
    CHECK((g * selection.output_weights() - p * ridge_fit(p, y, weights, lambda)).cwiseAbs().maxCoeff() < 1e-9);
  });
}

TEST_CASE("leave-one-out margins equal those of refitting without each row") {
  for (const double rho : {1.0, 3.5})
    for (const double lambda : {0.0, 0.3}) check_against_refits(45, 8, rho, lambda);
  check_against_refits(530, 2, 2, 1e-6);  // more than one chunk of rows
}

TEST_CASE("tunable nodes equal a plain double-precision loop") {
  core::Samples train = blobs(20, 50, 6);
  matrix(train.x).col(2).setConstant(3);
  const MatrixView x = matrix(std::as_const(train.x));
  const Indices varying{0, 1, 3, 4, 5};
  Matrix unit = x(Eigen::indexing::all, varying);
  for (auto column : unit.colwise())
    column = (column.array() - column.minCoeff()) / (column.maxCoeff() - column.minCoeff()) - 0.5;
  Random random(1);
  const Matrix nodes = Matrix::NullaryExpr(
      7, 10, [&](Index, Index j) { return j < 5 ? random.uniform(-0.5, 0.5) : random.uniform(0.01, 1); });
  const Columns expected = Columns::NullaryExpr(70, 7, [&](Index t, Index i) {
    return std::exp(-((unit.row(t) - nodes.row(i).head(5)).array().square() / nodes.row(i).tail(5).array()).sum());
  });
  at_every_simd_level([&] {
    Eigen::MatrixXf columns;
    pso::NodeInputs(x, pso::Frame::around(x)).evaluate(nodes, columns);
    CHECK((columns.topRows(70).cast<double>() - expected).cwiseAbs().maxCoeff() < 2e-6);
  });
}

TEST_CASE("the swarm finds the lowest point of a bowl that lies within its box") {
  Random random(1);
  const pso::SwarmSettings settings{.steps = 100, .inertia = {}};
  pso::Swarm swarm(settings, Row::Constant(3, -1), Row::Constant(3, 1), random);
  for (int step = 0; step < settings.steps; ++step) {
    for (Index i = 0; i < settings.particles; ++i)
      swarm.report(i, {0, (swarm.positions().row(i) - Row{{0.3, -0.6, 2}}).squaredNorm()});
    swarm.move(step, random);
  }
  CHECK((swarm.best_position() - Row{{0.3, -0.6, 1}}).norm() < 1e-3);
}

// LOO-AUC + OFS by refitting, with no ridge. Returns the rows that become centres.
Indices select_by_refits(const Columns& g, const Vector& y, const Vector& weights) {
  const double positives = (y.array() > 0).cast<double>().sum();
  const Vector costs = (y.array() > 0).select(Vector::Constant(y.size(), y.size() - positives), positives);
  Indices chosen;
  for (double loss = INFINITY;;) {
    std::tuple<double, double, Index> best{INFINITY, 0, 0};
    for (Index c = 0; c < g.cols(); ++c) {
      if (std::ranges::count(chosen, c) != 0) continue;
      Columns x(g.rows(), chosen.size() + 1);
      x << g(Eigen::indexing::all, chosen), g.col(c);
      const double training_error = weights.dot((y - x * ridge_fit(x, y, weights, 0)).cwiseAbs2());
      best = std::min(best, {cost_of_misses(refitted_margins(x, y, weights, 0), costs), training_error, c});
    }
    if (chosen.size() >= 3 && std::get<0>(best) >= loss) return chosen;
    loss = std::get<0>(best);
    chosen.push_back(std::get<2>(best));
  }
}

TEST_CASE("LOO-AUC + OFS builds the network that a search by refitting builds") {
  for (const int rho : {1, 3, 6}) {
    const core::Samples train = blobs(10, 26, 2, 1, rho);
    const Vector weights = vector(class_weights(train, rho));
    const Columns g = gaussians(matrix(train.x), matrix(train.x), 1);
    const Columns chosen = g(Eigen::indexing::all, select_by_refits(g, signs(train), weights));
    host::Remarks remarks;
    const Vector scores = vector(fit_and_score("loo-auc-ofs:sigma=1,lambda=0", train, train.x, rho, 1, &remarks));
    CHECK(fact(remarks, "nodes") == chosen.cols());
    CHECK((scores - chosen * ridge_fit(chosen, signs(train), weights, 0)).cwiseAbs().maxCoeff() < 1e-4);
  }
}

struct Grown {
  Vector scores;
  Index nodes;
};

// PSO-OFS by refitting, on rows that span -1/2 to 1/2. A swarm that takes no step is the best of its first positions.
Grown grow_by_refits(const core::Samples& train, double rho, bool squared, Index min_nodes, std::uint64_t seed) {
  constexpr double lambda = 0.5;
  const Vector y = signs(train);
  const Vector weights = vector(class_weights(train, rho));
  const auto fitness = [&](const Vector& margins) {
    const double misses = cost_of_misses(margins, weights);
    const double squares = weights.dot((1 - margins.array()).square().matrix());
    return squared ? std::pair(squares, misses) : std::pair(misses, squares);
  };
  Random random(seed);
  Columns g(y.size(), 0);
  double loss = fitness(Vector::Zero(y.size())).first;
  for (int failures = 0; failures < 3;) {
    const pso::Swarm swarm({}, Row{{-0.5, -0.5, 0.01, 0.01}}, Row{{0.5, 0.5, 0.3, 0.3}}, random);
    std::pair<double, double> best{INFINITY, 0};
    Columns grown;
    for (const auto node : swarm.positions().rowwise()) {
      Columns tried(g.rows(), g.cols() + 1);
      tried.leftCols(g.cols()) = g;
      for (Index t = 0; t < g.rows(); ++t)
        tried(t, g.cols()) =
            std::exp(-((matrix(train.x).row(t) - node.head(2)).array().square() / node.tail(2).array()).sum());
      const auto found = fitness(refitted_margins(orthogonal(tried, weights), y, weights, lambda));
      if (found < best) std::tie(best, grown) = std::tie(found, tried);
    }
    const bool kept = g.cols() < min_nodes || best.first < (squared ? 0.99 : 1) * loss;
    failures = kept ? 0 : failures + 1;
    if (kept) std::tie(loss, g) = std::tie(best.first, grown);
  }
  const Columns p = orthogonal(g, weights);
  return {p * ridge_fit(p, y, weights, lambda), g.cols()};
}

TEST_CASE("PSO-OFS builds the network that a search by refitting builds, by either criterion") {
  for (std::uint64_t seed = 1; seed <= 12; ++seed) {
    const bool squared = seed % 2 == 0;
    const Index min_nodes = seed % 3 == 0 ? 8 : 0;
    const double rho = seed <= 6 ? 1 : 3;
    core::Samples train = blobs(12, 28, 2, 1, seed);
    auto x = matrix(train.x);
    for (auto column : x.colwise())
      column = (column.array() - column.minCoeff()) / (column.maxCoeff() - column.minCoeff()) - 0.5;
    const std::string spec = "pso-ofs:steps=0,lambda=0.5,max_variance=0.3,min_nodes=" + std::to_string(min_nodes) +
                             (squared ? ",criterion=squared" : "");
    CAPTURE(seed);
    host::Remarks remarks;
    const Vector scores = vector(fit_and_score(spec, train, train.x, rho, seed, &remarks));
    const Grown expected = grow_by_refits(train, rho, squared, min_nodes, seed);
    CHECK(fact(remarks, "nodes") == expected.nodes);
    CHECK((scores - expected.scores).cwiseAbs().maxCoeff() < 1e-3);
  }
}

TEST_CASE("PSO-OFS with members scores the mean of that many networks") {
  const core::Samples train = blobs(20, 60, 3);
  const core::Matrix rows = blobs(2000, 3000, 3, 1.5, 2).x;  // more than one block of them
  Random seeds(7);
  Vector mean = Vector::Zero(5000);
  double nodes = 0;
  for (const std::uint64_t seed : {std::uint64_t{7}, seeds.bits(), seeds.bits()}) {
    host::Remarks remarks;
    mean += vector(fit_and_score("pso-ofs", train, rows, 1, seed, &remarks)) / 3;
    nodes += fact(remarks, "nodes") / 3;
  }
  host::Remarks remarks;
  const Vector scores = vector(fit_and_score("pso-ofs:members=3", train, rows, 1, 7, &remarks));
  CHECK((scores - mean).cwiseAbs().maxCoeff() < 1e-9);
  CHECK(fact(remarks, "nodes") == doctest::Approx(nodes));

  core::Matrix last(1, 3);
  matrix(last) = matrix(rows).bottomRows(1);
  CHECK(fit_and_score("pso-ofs:members=3", train, last, 1, 7).front() == scores[4999]);
}

double error_rate(const std::vector<double>& scores, const core::Samples& test) {
  return ((vector(scores).array() > 0) != (signs(test).array() > 0)).cast<double>().mean();
}

TEST_CASE("LOO-AUC + OFS says when it tries only some rows as centres, and still learns") {
  const core::Samples train = blobs(40, 280, 2, 3);
  const core::Samples test = blobs(200, 200, 2, 3, 2);
  host::Remarks remarks;
  CHECK(error_rate(fit_and_score("loo-auc-ofs:memory=0.05", train, test.x, 7, 1, &remarks), test) < 0.06);
  CHECK(mentions(remarks, "subset"));
}

TEST_CASE("PSO-OFS comes near the Bayes error on two Gaussians, and keeps to max_nodes") {
  const core::Samples train = blobs(150, 150, 2, 2);
  const core::Samples test = blobs(1000, 1000, 2, 2, 2);
  const double bayes = std::erfc(1.0) / 2;
  CHECK(error_rate(fit_and_score("pso-ofs", train, test.x), test) < bayes + 0.03);
  host::Remarks remarks;
  fit_and_score("pso-ofs:max_nodes=1", train, test.x, 1, 1, &remarks);
  CHECK(fact(remarks, "nodes") == 1);
  CHECK_THROWS_AS(fit_and_score("pso-ofs:min_variance=5", train, test.x), host::MethodError);
}

TEST_CASE("the squared criterion finds no node in noise and says so, and min_nodes then adds some") {
  const core::Samples noise = blobs(1500, 1500, 2, 0);
  const std::string spec = "pso-ofs:criterion=squared,lambda=3,min_variance=0.5";
  host::Remarks none;
  CHECK(vector(fit_and_score(spec, noise, noise.x, 1, 1, &none)).isZero(0));
  CHECK(mentions(none, "min_nodes"));
  host::Remarks forced;
  fit_and_score(spec + ",min_nodes=4", noise, noise.x, 1, 1, &forced);
  CHECK(fact(forced, "nodes") == 4);
}

TEST_CASE("past 20,000 rows PSO-OFS stops at 50 nodes and says so, unless max_nodes is given") {
  const auto remarks_on = [](std::size_t negatives, const std::string& more) {
    host::Remarks remarks;
    fit_and_score("pso-ofs:particles=2,steps=0,min_variance=2," + more, blobs(10'000, negatives, 30, 0.1),
                  blobs(1, 1, 30).x, 1, 1, &remarks);
    return remarks;
  };
  const host::Remarks bounded = remarks_on(10'001, "patience=100");
  CHECK(fact(bounded, "nodes") == 50);
  CHECK(mentions(bounded, "max_nodes"));
  const host::Remarks told = remarks_on(10'001, "min_nodes=52,max_nodes=52");
  CHECK(fact(told, "nodes") == 52);
  CHECK(told.notices.empty());
  CHECK(remarks_on(10'000, "min_nodes=50").notices.empty());
}

// B. Ripley's two classes (Pattern Recognition and Neural Networks, 1996): each is an even mixture of two Gaussians of
// variance 0.03. The first two centres are the negatives'.
const Matrix ripley_centres{{-0.7, 0.3}, {0.3, 0.3}, {-0.3, 0.7}, {0.4, 0.7}};

core::Samples ripley(Index rows, Random& random) {
  core::Samples samples{core::Matrix(rows, 2), core::Labels(rows)};
  for (Index i = 0; i < rows; ++i) {
    matrix(samples.x).row(i) = ripley_centres.row(i % 4) + std::sqrt(0.03) * random.normals(2);
    samples.y[i] = i % 4 >= 2 ? 1 : 0;
  }
  return samples;
}

TEST_CASE("PSO-OFS comes near the Bayes error on Ripley's mixture with a handful of nodes") {
  Random random(1);
  const core::Samples test = ripley(20'000, random);
  const Vector bayes_scores = gaussians(matrix(test.x), ripley_centres, std::sqrt(0.03)) * Vector{{-1, -1, 1, 1}};
  const double bayes = error_rate({bayes_scores.begin(), bayes_scores.end()}, test);
  REQUIRE(std::abs(bayes - 0.0893) < 0.005);  // the integral of the lesser of the two densities
  std::vector<double> errors;
  double nodes = 0;
  for (std::uint64_t seed = 1; seed <= 201; ++seed) {
    host::Remarks remarks;
    errors.push_back(error_rate(fit_and_score("pso-ofs", ripley(250, random), test.x, 1, seed, &remarks), test));
    nodes += fact(remarks, "nodes") / 201;
  }
  // The median, since growth sometimes stops too early. A straight boundary is 0.03 above the Bayes error.
  std::ranges::sort(errors);
  CHECK(errors[100] < bayes + 0.025);
  CHECK(nodes <= 8);
}

}  // namespace
}  // namespace skewbench::testing
