// The kernel between two sets of points, with the rows that have been needed kept for the next time.
#pragma once

#include <cstdint>
#include <skewbench/numerics/buffer.hpp>
#include <skewbench/numerics/points.hpp>
#include <span>
#include <vector>

namespace skewbench::svm {

// A kept row has the bits of a fresh one, and rows are added in the order asked for, so what is kept changes no result.
class KernelRows {
 public:
  // Both sets must outlive this.
  KernelRows(const numerics::Points& from, const numerics::Points& to, std::size_t most_bytes);

  // sums[j] += weights[i] * K(from[rows[i]], to[j]). A new gamma forgets the rows of the last.
  void add(double gamma, std::span<const std::uint32_t> rows, std::span<const double> weights, std::span<double> sums);

 private:
  float* place(std::size_t slot);

  const numerics::Points& from_;
  const numerics::Points& to_;
  std::size_t capacity_;  // in rows
  std::size_t used_ = 0;
  double gamma_ = 0;
  std::vector<const float*> kept_;
  std::vector<numerics::Buffer> slabs_;
};

}  // namespace skewbench::svm
