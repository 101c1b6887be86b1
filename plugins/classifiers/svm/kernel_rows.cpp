#include "kernel_rows.hpp"

#include <algorithm>
#include <array>
#include <skewbench/numerics/kernels.hpp>

namespace skewbench::svm {
namespace {

constexpr std::size_t batch = 24;

// Small enough that the allocator hands the same pages to the next sweep, in place of new ones to be cleared.
constexpr std::size_t slab_floats = std::size_t{4} << 20;

// With few features a row is so quick to compute that keeping rows pays only if all of them take little room.
constexpr std::size_t fewest_features_to_keep = 12;
constexpr std::size_t little_room = std::size_t{128} << 20;

}  // namespace

KernelRows::KernelRows(const numerics::Points& from, const numerics::Points& to, std::size_t most_bytes)
    : from_(from), to_(to), capacity_(std::min(from.size(), most_bytes / sizeof(float) / (to.stride() + 1))) {
  const bool pays =
      from.features() >= fewest_features_to_keep || from.size() * to.stride() * sizeof(float) <= little_room;
  if (capacity_ < batch || !pays) capacity_ = 0;
}

float* KernelRows::place(std::size_t slot) {
  const std::size_t rows = std::clamp<std::size_t>(slab_floats / to_.stride(), 1, capacity_ + batch);
  if (slot / rows >= slabs_.size()) slabs_.resize(slot / rows + 1);
  return &slabs_[slot / rows].reserve(rows * to_.stride())[slot % rows * to_.stride()];
}

void KernelRows::add(double gamma, std::span<const std::uint32_t> rows, std::span<const double> weights,
                     std::span<double> sums) {
  if (capacity_ == 0) return numerics::add_gaussians(from_.subset(rows), weights, to_, gamma, sums);
  if (gamma != gamma_) {
    gamma_ = gamma;
    used_ = 0;
    kept_.assign(from_.size(), nullptr);
  }

  std::vector<const float*> values(rows.size());
  std::array<numerics::RowRequest, batch> missing;
  for (std::size_t done = 0, count = 0; done < rows.size(); done += count) {
    std::size_t requests = 0;
    for (count = 0; done + count < rows.size() && requests < batch; ++count) {
      const std::uint32_t row = rows[done + count];
      values[count] = kept_[row];
      if (values[count] != nullptr) continue;
      // Once it is full, further rows pass through spare places at its end.
      const bool keep = used_ < capacity_;
      float* const fresh = place(keep ? used_++ : capacity_ + requests);
      if (keep) kept_[row] = fresh;
      missing[requests++] = {row, fresh};
      values[count] = fresh;
    }
    numerics::gaussian_rows(from_, {missing.data(), requests}, to_, gamma);
    numerics::add_rows({values.data(), count}, weights.subspan(done, count), sums);
  }
}

}  // namespace skewbench::svm
