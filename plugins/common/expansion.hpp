// The model  score(x) = bias + sum_i weights_i * exp(-|x - centres_i|^2 / (2 sigma^2)).
#pragma once

#include <algorithm>
#include <skewbench/numerics/kernels.hpp>
#include <stdexcept>

#include "common/width.hpp"

namespace skewbench::common {

struct GaussianExpansion {
  Matrix centres;
  Vector weights;
  double sigma = 1;
  double bias = 0;

  Vector score(const MatrixView& rows) const {
    Vector scores = Vector::Constant(rows.rows(), bias);
    if (centres.rows() == 0) return scores;
    // The frame comes from the centres alone, so a row's score does not depend on the rows beside it.
    const numerics::Points packed(rows_of(centres));
    constexpr Index at_once = 512;
    numerics::Doubles sums;
    for (Index first = 0; first < rows.rows(); first += at_once) {
      const Index count = std::min(at_once, rows.rows() - first);
      const numerics::Points batch(rows_of(MatrixView(rows.row(first).data(), count, rows.cols())), packed);
      sums.assign(batch.stride(), 0);
      numerics::add_gaussians(packed, {weights.data(), static_cast<std::size_t>(weights.size())}, batch,
                              gamma_of(sigma), sums);
      scores.segment(first, count) += VectorView(sums.data(), count);
    }
    return scores;
  }

  void serialize(Archive& archive) {
    archive(centres, weights, sigma, bias);
    if (weights.size() != centres.rows() || !(sigma > 0)) throw std::runtime_error("the saved model is damaged");
  }
};

}  // namespace skewbench::common
