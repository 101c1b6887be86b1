// The penalised loss of two classes, and its derivatives. A point is the slopes and then the intercept.
#pragma once

#include <cmath>

#include "centred_rows.hpp"
#include "newton.hpp"

namespace skewbench::logistic {

class TwoClassLoss {
 public:
  // The objective near a point.
  struct Local {
    double value = 0;
    Vector descent;           // minus the gradient
    Vector diagonal;          // of the Hessian
    Eigen::MatrixXd hessian;  // without the ridge, if the table is narrow
    Vector curvature;         // each row's weight in it, if the table is wide
  };

  // `costs` are C·w, with the sign of the row's class.
  TwoClassLoss(const CentredRows& rows, const Vector& costs)
      : rows_(rows), costs_(costs), size_(rows.width()), ridge_(Vector::Ones(size_)) {
    ridge_[size_ - 1] = 0;
  }

  Local at(const Vector& point) const {
    Local local;
    if (!narrow()) local.curvature.resize(costs_.size());
    const Index width = narrow() ? size_ : 1;
    // The columns are the Hessian or its diagonal, then the descent, then the loss.
    const Eigen::MatrixXd sums = rows_.sum(at_once(), width + 2, [&](Index first, auto rows, Eigen::MatrixXd& total) {
      for (Index i = 0; i < rows.rows(); ++i) {
        const double cost = costs_[first + i];
        const double margin = std::copysign(1.0, cost) * rows.row(i).dot(point);
        const double tail = std::exp(-std::abs(margin));
        const double share = 1 / (1 + tail);
        const double curvature = std::abs(cost) * tail * share * share;
        total(0, width + 1) += std::abs(cost) * (std::max(-margin, 0.0) + std::log1p(tail));
        total.col(width) += cost * (margin > 0 ? tail * share : share) * rows.row(i).transpose();
        rows.row(i) *= std::sqrt(curvature);
        if (narrow()) continue;
        local.curvature[first + i] = curvature;
        total.col(0) += rows.row(i).cwiseAbs2().transpose();
      }
      if (narrow()) total.leftCols(size_).template selfadjointView<Eigen::Lower>().rankUpdate(rows.transpose());
    });
    local.value = sums(0, width + 1) + ridge_.dot(point.cwiseAbs2()) / 2;
    local.descent = sums.col(width) - ridge_.cwiseProduct(point);
    local.diagonal = ridge_ + (narrow() ? Vector(sums.leftCols(size_).diagonal()) : Vector(sums.col(0)));
    if (narrow()) local.hessian = sums.leftCols(size_).selfadjointView<Eigen::Lower>();
    return local;
  }

  Vector newton_step(const Local& local) const {
    const Vector diagonal = local.diagonal.array() + 1e-100;
    return conjugate_gradients(
        local.descent, narrow() ? 1e-12 : 1e-4,
        [&](const Vector& search) -> Vector { return bent(local, search) + ridge_.cwiseProduct(search); },
        [&](const Vector& residual) -> Vector { return residual.cwiseQuotient(diagonal); });
  }

 private:
  // Forming the Hessian then costs less than the passes of conjugate gradients would.
  bool narrow() const { return size_ <= 100; }
  Index at_once() const { return narrow() ? 128 : 4; }

  // The loss's Hessian times a vector.
  Vector bent(const Local& local, const Vector& vector) const {
    if (narrow()) return local.hessian * vector;
    return rows_.sum(at_once(), 1, [&](Index first, auto rows, Eigen::MatrixXd& total) {
      for (Index i = 0; i < rows.rows(); ++i)
        total.col(0) += local.curvature[first + i] * rows.row(i).dot(vector) * rows.row(i).transpose();
    });
  }

  CentredRows rows_;
  const Vector& costs_;
  Index size_;
  Vector ridge_;
};

}  // namespace skewbench::logistic
