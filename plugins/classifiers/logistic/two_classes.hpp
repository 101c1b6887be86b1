// The penalised loss of two classes, and its derivatives. A point is the slopes and then the intercept.
#pragma once

#include <cmath>

#include "centred_rows.hpp"
#include "derivatives.hpp"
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
    // The columns are the Hessian or its diagonal, then the descent, then the loss.
    const Eigen::MatrixXd sums = narrow() ? narrow_sums(point) : wide_sums(point, local.curvature);
    const Index width = sums.cols() - 2;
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
  static constexpr Index at_once = 4;

  Eigen::MatrixXd narrow_sums(const Vector& point) const {
    return rows_.sum_parts(size_ + 2, [&](Index first, Index count, Eigen::MatrixXd& total) {
      add_derivatives(rows_.x.row(first).data(), std::span(costs_.data() + first, count), rows_.centre.data(),
                      std::span(point.data(), size_), total.data());
    });
  }

  Eigen::MatrixXd wide_sums(const Vector& point, Vector& curvatures) const {
    curvatures.resize(costs_.size());
    return rows_.sum(at_once, 3, [&](Index first, auto rows, Eigen::MatrixXd& total) {
      for (Index i = 0; i < rows.rows(); ++i) {
        const double cost = costs_[first + i];
        const double margin = std::copysign(1.0, cost) * rows.row(i).dot(point);
        const double tail = std::exp(-std::abs(margin));
        const double share = 1 / (1 + tail);
        curvatures[first + i] = std::abs(cost) * tail * share * share;
        total.col(0) += curvatures[first + i] * rows.row(i).cwiseAbs2().transpose();
        total.col(1) += cost * (margin > 0 ? tail * share : share) * rows.row(i).transpose();
        total(0, 2) += std::abs(cost) * (std::max(-margin, 0.0) + std::log1p(tail));
      }
    });
  }

  // The loss's Hessian times a vector.
  Vector bent(const Local& local, const Vector& vector) const {
    if (narrow()) return local.hessian * vector;
    return rows_.sum(at_once, 1, [&](Index first, auto rows, Eigen::MatrixXd& total) {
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
