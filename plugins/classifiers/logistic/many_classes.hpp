// The penalised loss of more than two classes, and its derivatives. A point has, for each class in turn, the slopes
// and then the intercept.
#pragma once

#include <cmath>
#include <span>

#include "centred_rows.hpp"
#include "newton.hpp"

namespace skewbench::logistic {

class SoftmaxLoss {
 public:
  // The objective near a point.
  struct Local {
    double value = 0;
    Vector descent;   // minus the gradient
    Vector diagonal;  // of the Hessian
    Matrix chances;   // of each class, for each row
  };

  // `costs` are C·w.
  SoftmaxLoss(const CentredRows& rows, std::span<const std::uint8_t> labels, Index classes, const Vector& costs)
      : rows_(rows), labels_(labels), classes_(classes), costs_(costs), ridge_(Vector::Ones(rows.width() * classes)) {
    by_class(ridge_).row(rows.width() - 1).setZero();
  }

  Local at(const Vector& point) const {
    Local local;
    local.chances.resize(costs_.size(), classes_);
    // The columns are the descent, then the diagonal, then the loss.
    const auto add = [&](Index first, auto rows, Eigen::MatrixXd& total) {
      Matrix errors = rows * by_class(point);
      Matrix curvatures(rows.rows(), classes_);
      for (Index i = 0; i < rows.rows(); ++i) {
        const double cost = costs_[first + i];
        const Index label = labels_[first + i];
        auto chances = local.chances.row(first + i).array();
        const double top = errors.row(i).maxCoeff();
        chances = (errors.row(i).array() - top).exp();
        const double sum = chances.sum();
        chances /= sum;
        total(0, 2 * classes_) += cost * (top - errors(i, label) + std::log(sum));
        curvatures.row(i) = cost * chances * (1 - chances);
        errors.row(i) = -cost * chances;
        errors(i, label) += cost;
      }
      total.leftCols(classes_).noalias() += rows.transpose() * errors;
      rows = rows.cwiseAbs2();
      total.middleCols(classes_, classes_).noalias() += rows.transpose() * curvatures;
    };
    const Eigen::MatrixXd sums = rows_.sum(at_once, 2 * classes_ + 1, add);
    local.value = sums(0, 2 * classes_) + ridge_.dot(point.cwiseAbs2()) / 2;
    local.descent = VectorView(sums.data(), point.size()) - ridge_.cwiseProduct(point);
    local.diagonal = VectorView(sums.data() + point.size(), point.size()) + ridge_;
    return local;
  }

  // To add one vector to every class changes no probability, so the loss is flat that way, and the ridge is least where
  // the classes sum to 0. Steps that keep that sum leave the flat directions out of the solve.
  Vector newton_step(const Local& local) const {
    Vector inverse = (local.diagonal.array() + 1e-100).inverse();
    const Vector totals = by_class(inverse).rowwise().sum();
    const auto precondition = [&](const Vector& residual) {
      Vector scaled = residual.cwiseProduct(inverse);
      const Vector excess = by_class(scaled).rowwise().sum().cwiseQuotient(totals);
      by_class(scaled) -= excess.asDiagonal() * by_class(inverse);
      return scaled;
    };
    const auto hessian_times = [&](const Vector& search) { return bent(local, search); };
    return conjugate_gradients(local.descent, 1e-2, hessian_times, precondition);
  }

 private:
  static constexpr Index at_once = 128;

  // With one column a class.
  Eigen::Map<Eigen::MatrixXd> by_class(Vector& point) const { return {point.data(), rows_.width(), classes_}; }
  Eigen::Map<const Eigen::MatrixXd> by_class(const Vector& point) const {
    return {point.data(), rows_.width(), classes_};
  }

  // The Hessian times a vector.
  Vector bent(const Local& local, const Vector& vector) const {
    const Eigen::MatrixXd sums = rows_.sum(at_once, classes_, [&](Index first, auto rows, Eigen::MatrixXd& total) {
      Matrix changes = rows * by_class(vector);
      for (Index i = 0; i < rows.rows(); ++i) {
        const auto chances = local.chances.row(first + i);
        const double mean = chances.dot(changes.row(i));
        changes.row(i) = costs_[first + i] * chances.array() * (changes.row(i).array() - mean);
      }
      total.noalias() += rows.transpose() * changes;
    });
    return VectorView(sums.data(), vector.size()) + ridge_.cwiseProduct(vector);
  }

  CentredRows rows_;
  std::span<const std::uint8_t> labels_;
  Index classes_;
  const Vector& costs_;
  Vector ridge_;
};

}  // namespace skewbench::logistic
