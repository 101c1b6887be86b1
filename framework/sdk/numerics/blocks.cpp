// Blocks of distances and kernel values. A patch of a few points of `a` by a few vectors of `b` stays in registers
// while the features go by, and every patch adds its features in the same order, whatever its shape.
#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>
#include <skewbench/numerics/kernels.hpp>
#include <stdexcept>

#include "dispatch.hpp"
#include "packed.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "blocks.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "vector-inl.hpp"

#ifndef SKEWBENCH_NUMERICS_BLOCKS
#define SKEWBENCH_NUMERICS_BLOCKS
namespace skewbench::numerics {
namespace {

// The points of `a` that use a strip of `b` while it is in the first-level cache.
constexpr std::size_t batch = 24;

enum class Form {
  distance,               // factor * |a - b|^2
  kernel_by_differences,  // 2^(factor * |a - b|^2)
  kernel_by_products,     // the same from |a|^2 + |b|^2 - 2 a.b: half the work, but it cancels far from the centre
};

struct Block {
  const Points& a;
  const Points& b;
  Form form;
  float factor;
  std::size_t begin;  // the columns wanted; the first goes to the start of a request's floats
  std::size_t end;
};

}  // namespace
}  // namespace skewbench::numerics
#endif

HWY_BEFORE_NAMESPACE();
namespace skewbench::numerics::HWY_NAMESPACE {
namespace {

// AVX-512 has 32 registers, and the others 16.
constexpr std::size_t patch_vectors = lanes == 16 ? 4 : 2;
constexpr std::size_t patch_points = 6;

// Stores distances at once. For a kernel it leaves |a - b|^2, or by products -|a - b|^2 / 2, in `exponents`.
template <Form form, std::size_t points, std::size_t vectors>
HWY_INLINE void patch(const Block& block, const RowRequest* requests, std::size_t column, FloatVector* exponents) {
  constexpr bool products = form == Form::kernel_by_products;
  const float* a[points];
  const float* b[vectors];
  FloatVector sums[points][vectors];
#pragma GCC unroll 6
  for (std::size_t v = 0; v < vectors; ++v) b[v] = block.b.column(column + v * lanes);
#pragma GCC unroll 6
  for (std::size_t p = 0; p < points; ++p) {
    a[p] = block.a.row(requests[p].point);
    const FloatVector own = splat(-0.5F * block.a.norms()[requests[p].point]);
#pragma GCC unroll 6
    for (std::size_t v = 0; v < vectors; ++v)
      sums[p][v] = products ? hn::MulAdd(load(block.b.norms() + column + v * lanes), splat(-0.5F), own) : splat(0);
  }

  for (std::size_t f = 0, features = block.a.features(); f < features; ++f) {
#pragma GCC unroll 6
    for (std::size_t p = 0; p < points; ++p) {
      const FloatVector x = splat(a[p][f]);
#pragma GCC unroll 6
      for (std::size_t v = 0; v < vectors; ++v) {
        const FloatVector y = load(b[v] + f * tile);
        sums[p][v] = products ? hn::MulAdd(x, y, sums[p][v]) : hn::MulAdd(x - y, x - y, sums[p][v]);
      }
    }
  }

  const FloatVector factor = splat(block.factor);
#pragma GCC unroll 6
  for (std::size_t p = 0; p < points; ++p) {
    float* const out = requests[p].out + (column - block.begin);
#pragma GCC unroll 6
    for (std::size_t v = 0; v < vectors; ++v) {
      if constexpr (form == Form::distance)
        store(hn::Min(sums[p][v] * factor, splat(std::numeric_limits<float>::max())), out + v * lanes);
      else
        exponents[p * vectors + v] = products ? hn::Min(sums[p][v], splat(0)) : sums[p][v];
    }
  }
}

// A patch leaves no registers for this. It goes four vectors at a time, and may read a few beyond the last request's.
template <std::size_t vectors>
HWY_NOINLINE void store_powers(const FloatVector* exponents, float factor, std::span<const RowRequest> requests,
                               std::size_t offset) {
  for (std::size_t r = 0; r < requests.size(); r += 4 / vectors, exponents += 4) {
    FloatVector values[4] = {exponents[0], exponents[1], exponents[2], exponents[3]};
    powers_of_two<4>(values, splat(factor));
#pragma GCC unroll 4
    for (std::size_t i = 0; i < 4; ++i) {
      if (r + i / vectors >= requests.size()) break;
      float* const out = requests[r + i / vectors].out + offset + i % vectors * lanes;
      store(values[i], out);
      // The rows are too many for the CPU to follow by itself.
      if (i % vectors == 0) __builtin_prefetch(out + 2 * patch_vectors * lanes, 1);
    }
  }
}

template <Form form, std::size_t vectors>
void strip(const Block& block, std::span<const RowRequest> requests, std::size_t column, FloatVector* exponents) {
  std::size_t r = 0;
  for (; r + patch_points <= requests.size(); r += patch_points)
    patch<form, patch_points, vectors>(block, &requests[r], column, exponents + r * vectors);
  for (; r + 2 <= requests.size(); r += 2)
    patch<form, 2, vectors>(block, &requests[r], column, exponents + r * vectors);
  if (r < requests.size()) patch<form, 1, vectors>(block, &requests[r], column, exponents + r * vectors);
  if constexpr (form != Form::distance) {
    const float factor = form == Form::kernel_by_products ? -2 * block.factor : block.factor;
    store_powers<vectors>(exponents, factor, requests, column - block.begin);
  }
}

template <Form form>
void strips(const Block& block, std::span<const RowRequest> requests) {
  FloatVector exponents[batch * patch_vectors];
  if constexpr (form != Form::distance)
    for (FloatVector& exponent : exponents) exponent = splat(0);
  std::size_t column = block.begin;
  for (; column + patch_vectors * lanes <= block.end; column += patch_vectors * lanes)
    strip<form, patch_vectors>(block, requests, column, exponents);
  for (; column < block.end; column += lanes) strip<form, 1>(block, requests, column, exponents);
}

// For at most `batch` requests.
void fill_block(const Block& block, std::span<const RowRequest> requests) {
  if (block.form == Form::distance) strips<Form::distance>(block, requests);
  if (block.form == Form::kernel_by_differences) strips<Form::kernel_by_differences>(block, requests);
  if (block.form == Form::kernel_by_products) strips<Form::kernel_by_products>(block, requests);
}

}  // namespace
}  // namespace skewbench::numerics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace skewbench::numerics {
namespace {

SKEWBENCH_EXPORT(fill_block);

// Products err by about 1e-7 * gamma * |x|^2 in the exponent.
constexpr double largest_safe_exponent = 128;

Block whole(const Points& a, const Points& b, Form form, double factor) {
  if (!a.comparable_with(b)) throw std::invalid_argument("the two sets of points are in different frames");
  return {a, b, form, static_cast<float>(std::clamp(factor, -1e38, 1e38)), 0, b.stride()};
}

Block kernel(const Points& a, const Points& b, double gamma) {
  const Frame& frame = b.frame();
  const double packed = gamma * frame.unit * frame.unit;
  const bool safe = packed * frame.reach <= largest_safe_exponent;
  return whole(a, b, safe ? Form::kernel_by_products : Form::kernel_by_differences, -packed * std::numbers::log2e);
}

void fill_range(const Block& block, std::size_t first, std::size_t count, std::span<float> out) {
  const std::size_t stride = block.end - block.begin;
  if (first + count > block.a.size() || out.size() < count * stride)
    throw std::invalid_argument("the block does not fit its points or its buffer");
  std::array<RowRequest, batch> requests;
  for (std::size_t done = 0; done < count; done += batch) {
    const std::size_t size = std::min(batch, count - done);
    for (std::size_t r = 0; r < size; ++r) requests[r] = {first + done + r, out.data() + (done + r) * stride};
    SKEWBENCH_DISPATCH(fill_block)(block, {requests.data(), size});
  }
}

// Fills the `tile` rows from `first` on, up to the diagonal, from the rows above. It goes four by four.
void mirror(float* square, std::size_t stride, std::size_t first) {
  using Four = float __attribute__((vector_size(16), aligned(4)));
  const auto at = [&](std::size_t row, std::size_t column) {
    return reinterpret_cast<Four*>(square + row * stride + column);
  };
  for (std::size_t above = 0; above < first; above += 4) {
    for (std::size_t row = first; row < first + tile; row += 4) {
      const Four ab_low = __builtin_shufflevector(*at(above, row), *at(above + 1, row), 0, 4, 1, 5);
      const Four ab_high = __builtin_shufflevector(*at(above, row), *at(above + 1, row), 2, 6, 3, 7);
      const Four cd_low = __builtin_shufflevector(*at(above + 2, row), *at(above + 3, row), 0, 4, 1, 5);
      const Four cd_high = __builtin_shufflevector(*at(above + 2, row), *at(above + 3, row), 2, 6, 3, 7);
      *at(row, above) = __builtin_shufflevector(ab_low, cd_low, 0, 1, 4, 5);
      *at(row + 1, above) = __builtin_shufflevector(ab_low, cd_low, 2, 3, 6, 7);
      *at(row + 2, above) = __builtin_shufflevector(ab_high, cd_high, 0, 1, 4, 5);
      *at(row + 3, above) = __builtin_shufflevector(ab_high, cd_high, 2, 3, 6, 7);
    }
  }
}

}  // namespace

void packed_distances(const Points& a, std::size_t first, std::size_t count, const Points& b, std::span<float> out) {
  fill_range(whole(a, b, Form::distance, 1), first, count, out);
}

void squared_distances(const Points& a, std::size_t first, std::size_t count, const Points& b, std::span<float> out) {
  fill_range(whole(a, b, Form::distance, b.frame().unit * b.frame().unit), first, count, out);
}

void gaussian_block(const Points& a, std::size_t first, std::size_t count, const Points& b, double gamma,
                    std::span<float> out) {
  fill_range(kernel(a, b, gamma), first, count, out);
}

void gaussian_square(const Points& points, double gamma, std::span<float> out) {
  const std::size_t stride = points.stride();
  if (out.size() < stride * stride) throw std::invalid_argument("the block does not fit its buffer");
  Block block = kernel(points, points, gamma);
  std::array<RowRequest, batch> requests;
  for (std::size_t done = 0; done < points.size(); done += batch) {
    const std::size_t size = std::min(batch, points.size() - done);
    block.begin = done / tile * tile;
    for (std::size_t r = 0; r < size; ++r) requests[r] = {done + r, &out[(done + r) * stride + block.begin]};
    SKEWBENCH_DISPATCH(fill_block)(block, {requests.data(), size});
    for (std::size_t first = padded(done); first < done + size; first += tile) mirror(out.data(), stride, first);
  }
}

void gaussian_rows(const Points& a, std::span<const RowRequest> requests, const Points& b, double gamma) {
  const Block block = kernel(a, b, gamma);
  for (std::size_t done = 0; done < requests.size(); done += batch)
    SKEWBENCH_DISPATCH(fill_block)(block, requests.subspan(done, std::min(batch, requests.size() - done)));
}

void add_gaussians(const Points& centres, std::span<const double> weights, const Points& b, double gamma,
                   std::span<double> sums) {
  if (weights.size() != centres.size() || sums.size() != b.stride())
    throw std::invalid_argument("the weights or the sums do not fit their points");
  constexpr std::size_t width = 8 * tile;
  alignas(64) std::array<float, batch * width> values;
  std::array<const float*, batch> rows{};
  Block block = kernel(centres, b, gamma);
  for (; block.begin < b.stride(); block.begin += width) {
    block.end = std::min(block.begin + width, b.stride());
    const std::size_t columns = block.end - block.begin;
    for (std::size_t r = 0; r < batch; ++r) rows[r] = values.data() + r * columns;
    for (std::size_t first = 0; first < centres.size(); first += batch) {
      const std::size_t count = std::min(batch, centres.size() - first);
      fill_range(block, first, count, values);
      add_rows({rows.data(), count}, weights.subspan(first, count), sums.subspan(block.begin, columns));
    }
  }
}

}  // namespace skewbench::numerics
#endif
