// The model  score(x) = bias + sum_i weights_i * exp(-|x - centres_i|^2 / (2 sigma^2)).
#pragma once

#include <algorithm>
#include <skewbench/numerics/kernels.hpp>
#include <stdexcept>

#include <skewbench/toolkit/blocks.hpp>
#include <skewbench/toolkit/width.hpp>

namespace skewbench::toolkit {

// For each row, the sum over the centres of weight times kernel.
inline Vector gaussian_sums(const numerics::Points& centres, std::span<const double> weights, double gamma,
                            const MatrixView& rows) {
  constexpr Index at_once = 512;
  Vector result(rows.rows());
  in_blocks(rows.rows(), at_once, [&](Index first, Index count) {
    const numerics::Points batch(rows_of(rows_from(rows, first, count)), centres);
    numerics::Doubles sums(batch.stride());
    numerics::add_gaussians(centres, weights, batch, gamma, sums);
    result.segment(first, count) = VectorView(sums.data(), count);
  });
  return result;
}

struct GaussianExpansion {
  Matrix centres;
  Vector weights;
  double sigma = 1;
  double bias = 0;

  Vector score(const MatrixView& rows) const {
    if (centres.rows() == 0) return Vector::Constant(rows.rows(), bias);
    // The frame comes from the centres alone, so a row's score does not depend on the rows beside it.
    const numerics::Points packed(rows_of(centres));
    const std::span each(weights.data(), weights.size());
    return gaussian_sums(packed, each, gamma_of(sigma), rows).array() + bias;
  }

  void describe(const Parts& parts) const { parts.gaussians(centres, gamma_of(sigma), weights, bias); }

  void serialize(Archive& archive) {
    archive(centres, weights, sigma, bias);
    if (weights.size() != centres.rows() || !(sigma > 0)) throw std::runtime_error("the saved model is damaged");
  }
};

}  // namespace skewbench::toolkit
