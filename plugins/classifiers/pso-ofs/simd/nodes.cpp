#include <numbers>
#include "classifiers/pso-ofs/node_columns.hpp"

#include "dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "classifiers/pso-ofs/simd/nodes.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "vector-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace skewbench::numerics::HWY_NAMESPACE {
namespace {

// `count` nodes on two vectors of rows, which start at `x`. The sums stay in registers while the features go by.
template <std::size_t count>
HWY_INLINE void node_patch(const float* x, std::size_t features, const float* shapes, float* out, std::size_t stride) {
  FloatVector sums[count][2];
#pragma GCC unroll 5
  for (std::size_t n = 0; n < count; ++n) sums[n][0] = sums[n][1] = splat(0);
  for (std::size_t f = 0; f < features; ++f, x += selection_block) {
    const FloatVector values[2] = {load(x), load(x + lanes)};
#pragma GCC unroll 5
    for (std::size_t n = 0; n < count; ++n) {
      const float* shape = shapes + 2 * features * n + f;
#pragma GCC unroll 2
      for (std::size_t v = 0; v < 2; ++v) {
        const FloatVector term = hn::MulSub(values[v], splat(shape[0]), splat(shape[features]));
        sums[n][v] = hn::MulAdd(term, term, sums[n][v]);
      }
    }
  }
#pragma GCC unroll 5
  for (std::size_t n = 0; n < count; ++n) {
#pragma GCC unroll 2
    for (std::size_t v = 0; v < 2; ++v)
      store(power_of_two(sums[n][v] * splat(-std::numbers::log2e_v<float>)), out + n * stride + v * lanes);
  }
}

// The rows are read from memory once, however many nodes there are.
void fill_columns(const BlockedRows& x, const float* shapes, std::size_t nodes, float* columns) {
  constexpr std::size_t group = 5;
  for (std::size_t row = 0; row < x.rows; row += 2 * lanes) {
    const float* values = x.values + x.place(row, 0);
    std::size_t n = 0;
    for (; n + group <= nodes; n += group)
      node_patch<group>(values, x.features, shapes + 2 * x.features * n, columns + n * x.rows + row, x.rows);
    for (; n < nodes; ++n)
      node_patch<1>(values, x.features, shapes + 2 * x.features * n, columns + n * x.rows + row, x.rows);
  }
}

}  // namespace
}  // namespace skewbench::numerics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace skewbench::numerics {

SKEWBENCH_EXPORT(fill_columns);

void node_columns(const BlockedRows& x, const float* shapes, std::size_t nodes, float* columns) {
  SKEWBENCH_DISPATCH(fill_columns)(x, shapes, nodes, columns);
}

}  // namespace skewbench::numerics
#endif
