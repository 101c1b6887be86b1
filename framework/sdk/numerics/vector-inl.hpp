// Vector types and the exponential, compiled once for each SIMD level. Include it after <hwy/highway.h>.
#if defined(SKEWBENCH_NUMERICS_VECTOR_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SKEWBENCH_NUMERICS_VECTOR_INL
#undef SKEWBENCH_NUMERICS_VECTOR_INL
#else
#define SKEWBENCH_NUMERICS_VECTOR_INL
#endif

#include <hwy/highway.h>

#include <cstdint>
#include <skewbench/numerics/points.hpp>

HWY_BEFORE_NAMESPACE();
namespace skewbench::numerics::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::CappedTag<float, tile>;
using IntTag = hn::RebindToSigned<FloatTag>;
using DoubleTag = hn::CappedTag<double, tile / 2>;
using FloatVector = hn::Vec<FloatTag>;
using IntVector = hn::Vec<IntTag>;
using DoubleVector = hn::Vec<DoubleTag>;

inline constexpr std::size_t lanes = hn::MaxLanes(FloatTag());
inline constexpr std::size_t double_lanes = hn::MaxLanes(DoubleTag());

HWY_INLINE FloatVector splat(float value) { return hn::Set(FloatTag(), value); }
HWY_INLINE FloatVector load(const float* values) { return hn::LoadU(FloatTag(), values); }
HWY_INLINE void store(FloatVector vector, float* out) { hn::StoreU(vector, FloatTag(), out); }

// `double_lanes` floats, as doubles.
HWY_INLINE DoubleVector widen(const float* values) {
  return hn::PromoteTo(DoubleTag(), hn::LoadU(hn::Rebind<float, DoubleTag>(), values));
}

// Turns each x into 2^(x * factor), for exponents up to 127, within 2e-7, in half the operations of Highway's Exp. It
// is 0 below 2^-100, which keeps the slow subnormal numbers out of the products that follow.
// Each operation waits for the one before, so a few vectors in step take little longer than one.
template <std::size_t count>
HWY_INLINE void powers_of_two(FloatVector* x, FloatVector factor) {
  // Adding 1.5 * 2^23 rounds to an integer, and leaves it in the lowest bits.
  const FloatVector rounder = splat(0x1.8p23F);
  constexpr float terms[6] = {0.00132647273F, 0.00967151299F, 0.0555073358F, 0.240222424F, 0.693147004F, 1};
  FloatVector shifted[count];
  FloatVector series[count];
#pragma GCC unroll 4
  for (std::size_t v = 0; v < count; ++v) {
    shifted[v] = hn::MulAdd(x[v], factor, rounder);
    x[v] = hn::MulAdd(x[v], factor, rounder - shifted[v]);
    series[v] = splat(terms[0]);
  }
#pragma GCC unroll 5
  for (std::size_t term = 1; term < 6; ++term) {
#pragma GCC unroll 4
    for (std::size_t v = 0; v < count; ++v) series[v] = hn::MulAdd(series[v], x[v], splat(terms[term]));
  }
  const hn::RebindToUnsigned<FloatTag> bits;
#pragma GCC unroll 4
  for (std::size_t v = 0; v < count; ++v) {
    const auto scaled = hn::BitCast(bits, series[v]) + hn::ShiftLeft<23>(hn::BitCast(bits, shifted[v]));
    x[v] = hn::IfThenElseZero(shifted[v] > splat(0x1.8p23F - 100), hn::BitCast(FloatTag(), scaled));
  }
}

HWY_INLINE FloatVector power_of_two(FloatVector x, FloatVector factor) {
  powers_of_two<1>(&x, factor);
  return x;
}

HWY_INLINE FloatVector power_of_two(FloatVector x) { return power_of_two(x, splat(1)); }

}  // namespace skewbench::numerics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
