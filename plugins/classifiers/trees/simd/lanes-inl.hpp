// The learner's vectors, compiled once for each SIMD level. Include it after <hwy/highway.h>.
#if defined(SKEWBENCH_TREES_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SKEWBENCH_TREES_LANES_INL
#undef SKEWBENCH_TREES_LANES_INL
#else
#define SKEWBENCH_TREES_LANES_INL
#endif

#include <hwy/highway.h>

#include <array>
#include <cstddef>
#include <cstdint>

HWY_BEFORE_NAMESPACE();
namespace skewbench::trees::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// The bins of a histogram that are read together, whatever the level.
inline constexpr std::size_t block = 16;

using IntTag = hn::CappedTag<std::int32_t, block>;
using FloatTag = hn::Rebind<float, IntTag>;
using Ints = hn::Vec<IntTag>;
using Floats = hn::Vec<FloatTag>;
inline constexpr std::size_t lanes = hn::MaxLanes(IntTag());

HWY_INLINE Ints ints(std::int64_t value) { return hn::Set(IntTag(), static_cast<std::int32_t>(value)); }
HWY_INLINE Ints load(const std::int32_t* values) { return hn::LoadU(IntTag(), values); }
HWY_INLINE void store(Ints vector, std::int32_t* out) { hn::StoreU(vector, IntTag(), out); }

HWY_INLINE std::int32_t total(Ints vector) { return hn::GetLane(hn::SumOfLanes(IntTag(), vector)); }

// A bit for each lane, the first lane's lowest.
HWY_INLINE std::uint64_t bits_of(hn::Mask<IntTag> mask) {
  std::array<std::uint8_t, 8> bytes;
  hn::StoreMaskBits(IntTag(), mask, bytes.data());
  return lanes > 8 ? bytes[0] | bytes[1] << 8 : bytes[0];
}

// The lanes that the mask selects, moved to the front.
template <std::size_t Lanes = lanes>
HWY_INLINE Ints packed(Ints vector, hn::Mask<IntTag> mask) {
  if constexpr (Lanes == 1 || Lanes == block) {
    return hn::Compress(vector, mask);
  } else {
    // Under GCC, Highway 1.0's Compress copies its table to the stack at each call.
    static constexpr auto orders = [] {
      std::array<std::array<std::int32_t, Lanes>, 1 << Lanes> table{};
      for (std::size_t bits = 0; bits < table.size(); ++bits)
        for (std::size_t lane = 0, place = 0; lane < Lanes; ++lane)
          if (bits >> lane & 1) table[bits][place++] = static_cast<std::int32_t>(lane);
      return table;
    }();
    return hn::TableLookupLanes(vector, hn::IndicesFromVec(IntTag(), load(orders[bits_of(mask)].data())));
  }
}

HWY_INLINE std::int32_t first_where(hn::Mask<IntTag> mask, Ints vector) { return hn::GetLane(packed(vector, mask)); }

// The running sums of the lanes, which go on from the last of `before`.
HWY_INLINE Ints running_sums(Ints before, Ints sums) {
  const IntTag tag;
  const Ints lane = hn::Iota(tag, 0);
#if HWY_TARGET != HWY_SCALAR
  // Within each four lanes first, where a move is cheap.
  sums += hn::ShiftLeftLanes<1>(tag, sums);
  sums += hn::ShiftLeftLanes<2>(tag, sums);
#endif
#pragma GCC unroll 2
  for (std::size_t step = 4; step < lanes; step *= 2) {
    const auto earlier = hn::IndicesFromVec(tag, ((lane | ints(3)) - ints(step)) & ints(lanes - 1));
    sums += hn::IfThenElseZero(lane > ints(step - 1), hn::TableLookupLanes(sums, earlier));
  }
  return sums + hn::TableLookupLanes(before, hn::IndicesFromVec(tag, ints(lanes - 1)));
}

}  // namespace skewbench::trees::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
