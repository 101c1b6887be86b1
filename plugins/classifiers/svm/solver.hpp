// The dual of the soft-margin SVM, in the coefficients x_i = y_i * alpha_i:
//
//   maximise  y.x - x'Kx / 2   with  sum x = 0  and each x_i between 0 and y_i * C_i.
//
// Each round shrinks the problem to a few hundred rows, whose kernel fits in the CPU's cache. SMO runs on those, and
// then every row's gradient is brought up to date in double precision. The test for the end is LIBSVM's, on all rows.
#pragma once

#include <cstdint>
#include <span>
#include <vector>
#include "smo.hpp"

#include "kernel_rows.hpp"

namespace skewbench::svm {

struct Solution {
  std::vector<std::uint32_t> support;  // the rows with a coefficient other than 0
  std::vector<double> coefficients;
  double bias = 0;
  bool converged = false;
};

// Kernel values carry over from one call to the next, and nothing else does.
class Solver {
 public:
  // The points must outlive the solver.
  explicit Solver(const numerics::Points& points);

  Solution solve(double gamma, std::span<const std::uint8_t> labels, std::span<const double> costs);

 private:
  bool is_small() const;
  std::span<const float> kernel_among(std::span<const std::uint32_t> active, double gamma);
  std::size_t improve(std::span<const std::uint32_t> active, double gamma, double bias, double goal);

  const numerics::Points& points_;
  KernelRows rows_;
  numerics::Buffer block_;
  double block_gamma_ = 0;  // of a small problem's whole kernel, once the block holds it
  std::vector<numerics::Variable> variables_;
  numerics::Doubles gradient_;
};

}  // namespace skewbench::svm
