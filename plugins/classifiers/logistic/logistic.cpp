// Logistic regression with a ridge on the slopes. With f = β·x + b it minimises
//
//   ½‖β‖² + C Σ w log(1 + exp(−y f))
//
// and the score is f, the log-odds. With more classes each has an f of its own, which is its score, and a row's loss is
// −log softmax(f) at its class. Newton's method never forms a wide table's Hessian, so thousands of features cost
// little.
#include <skewbench/numerics/simd.hpp>
#include <skewbench/sdk.hpp>

#include "many_classes.hpp"
#include "two_classes.hpp"

namespace sb = skewbench;

namespace {

using sb::logistic::minimise;
using sb::logistic::SoftmaxLoss;
using sb::logistic::TwoClassLoss;

// For a long table, the fit to evenly spaced rows of each class, which stand for the rest. The optimum is the same
// from any start, but from there it is a few steps away.
sb::Vector start(const sb::DataView& train, const sb::Vector& costs, const sb::Row& centre) {
  sb::Vector point = sb::Vector::Zero(train.features() + 1);
  const sb::Index each = std::max(500 * point.size(), train.rows() / 64);
  if (train.rows() < 8 * each) return point;
  sb::Indices rows;
  std::vector<double> shares;
  const std::vector<sb::Index> sizes = train.class_sizes();
  for (const sb::Index label : {1, 0}) {
    const sb::Index count = std::min(each, sizes[label]);
    for (sb::Index row = 0, seen = 0, taken = 0, next = 0; taken < count; ++row) {
      if (train.label(row) != label || seen++ < next) continue;
      rows.push_back(row);
      shares.push_back(costs[row] * static_cast<double>(sizes[label]) / static_cast<double>(count));
      next = ++taken * sizes[label] / count;
    }
  }
  const sb::Matrix sample = train.x()(rows, Eigen::indexing::all);
  const sb::Vector sample_costs = sb::VectorView(shares.data(), sample.rows());
  if (!minimise(TwoClassLoss({{sample.data(), sample.rows(), sample.cols()}, centre}, sample_costs), point, 1e-4))
    point.setZero();
  return point;
}

}  // namespace

struct Logistic {
  static constexpr sb::About about{.name = "logistic",
                                   .summary = "Logistic regression with a ridge penalty",
                                   .citation =
                                       "le Cessie, S. and van Houwelingen, J. C. (1992), Ridge estimators in logistic "
                                       "regression, Applied Statistics 41(1), 191-201, doi:10.2307/2347628",
                                   .takes_weights = true,
                                   .log_odds = true,
                                   .uses_threads = true,
                                   .multiclass = true};

  struct Model {
    sb::Matrix slopes;  // one row for each score
    std::vector<double> intercepts;

    sb::Matrix score(const sb::MatrixView& rows) const {
      if (rows.cols() != slopes.cols()) throw std::runtime_error("the rows do not have the model's features");
      sb::Matrix scores(rows.rows(), slopes.rows());
      // A plain sum, whose bits do not depend on a row's place in the batch.
      for (sb::Index i = 0; i < rows.rows(); ++i) {
        const double* row = rows.row(i).data();
        for (sb::Index c = 0; c < slopes.rows(); ++c)
          scores(i, c) = std::inner_product(row, row + rows.cols(), slopes.row(c).data(), intercepts[c]);
      }
      return scores;
    }

    void describe(const sb::Parts& parts) const {
      for (sb::Index c = 0; c < slopes.rows(); ++c) parts.linear(slopes.row(c), intercepts[c], c);
    }

    void serialize(sb::Archive& archive) {
      archive(slopes);
      intercepts.resize(slopes.rows());
      for (double& intercept : intercepts) archive(intercept);
    }
  };

  double cost = 1;

  void declare(sb::Parameters& p) { p.add("C", cost, "Weight of the loss against the ridge penalty").above(0); }

  std::string fingerprint() const { return sb::numerics::simd_fingerprint(); }

  Model fit(const sb::DataView& train, sb::Random& /*random*/) const {
    const sb::Index features = train.features();
    sb::Row mean = sb::Row::Zero(features);
    for (sb::Index i = 0; i < train.rows(); ++i) mean += train.x().row(i);
    mean /= static_cast<double>(train.rows());

    constexpr double tolerance = 1e-12;
    const sb::Index classes = train.classes();
    sb::Vector costs = train.weights();
    costs *= cost;
    sb::Vector point;
    bool converged = false;
    if (classes == 2) {
      for (sb::Index i = 0; i < train.rows(); ++i) costs[i] *= train.is_positive(i) ? 1 : -1;
      point = start(train, costs, mean);
      converged = minimise(TwoClassLoss({train.x(), mean}, costs), point, tolerance);
    } else {
      point.setZero(classes * (features + 1));
      converged = minimise(SoftmaxLoss({train.x(), mean}, train.labels(), classes, costs), point, tolerance);
    }
    if (!converged) train.notice("logistic stopped before it converged. Scale the features, or lower C.");

    const sb::MatrixView fitted(point.data(), point.size() / (features + 1), features + 1);
    Model model{fitted.leftCols(features), {}};
    for (sb::Index c = 0; c < fitted.rows(); ++c)
      model.intercepts.push_back(fitted(c, features) - model.slopes.row(c).dot(mean));
    return model;
  }
};

SKEWBENCH_CLASSIFIER(Logistic)
