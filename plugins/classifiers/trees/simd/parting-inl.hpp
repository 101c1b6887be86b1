// The parting of a node's rows, compiled once for each SIMD level. Include it after <hwy/highway.h>.
#if defined(SKEWBENCH_TREES_PARTING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SKEWBENCH_TREES_PARTING_INL
#undef SKEWBENCH_TREES_PARTING_INL
#else
#define SKEWBENCH_TREES_PARTING_INL
#endif

#include <hwy/highway.h>

#include <limits>
#include <numeric>

#include "classifiers/trees/simd/contest-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace skewbench::trees::HWY_NAMESPACE {

// What a cut sends left, and the two rows that lie nearest to it.
template <std::size_t Extent>
struct Parting {
  ByStrand<std::uint32_t, Extent> rows;
  ByStrand<std::int32_t, Extent> units;
  std::int32_t low_row;
  std::int32_t high_row;
};

// Moves the rows that go left to the node's front, and the others to its spare place. Whole vectors are stored past
// the end of both, which are the tops of their stacks.
template <std::size_t Extent>
HWY_INLINE Parting<Extent> part(const NodeRows& node, Strands<Extent> strands, const Key* keys, std::size_t last_left) {
  const IntTag tag;
  std::int32_t* rows = node.rows;
  std::int32_t* units = node.units;
  std::int32_t* right_rows = node.spare_rows;
  std::int32_t* right_units = node.spare_units;

  // Keys are counted from the cut and wrap round, so that the nearest on the left is the greatest of all, and the
  // nearest on the right the least. Each is kept with a row that has it.
  const Ints lowest = ints(std::numeric_limits<Key>::min());
  const Ints origin = ints((last_left + 1) << rank_bits) ^ lowest;
  Ints below = lowest;
  Ints above = ints(std::numeric_limits<Key>::max());
  const Ints any_row = ints(rows[0]);
  Ints below_row = any_row;
  Ints above_row = any_row;
  std::size_t lefts = 0;
  const std::size_t last = strands.size() - 1;
  Parting<Extent> parting;
  ByStrand<Ints, Extent> left_units;
#pragma GCC unroll 2
  for (std::size_t k = 0, classes = strands.size(); k < classes; ++k) {
    parting.rows[k] = 0;
    left_units[k] = ints(0);
  }
  const std::size_t count = node.count;
  for (std::size_t i = 0; i < count; i += lanes) {
    const Ints at = hn::Iota(tag, 0) + ints(i);
    const auto present = at < ints(count);
    const Ints row = hn::IfThenElse(present, load(rows + i), any_row);
    const Ints unit = load(units + i);
    const Ints key = hn::GatherIndex(tag, keys, row) - origin;
    const auto left = hn::And(present, key > ints(-1));
    const auto right = hn::Not(left);

    below_row = hn::IfThenElse(key > below, row, below_row);
    below = hn::Max(below, key);
    above_row = hn::IfThenElse(above > key, row, above_row);
    above = hn::Min(above, key);

    store(packed(row, left), rows + lefts);
    store(packed(unit, left), units + lefts);
    store(packed(row, right), right_rows + i - lefts);
    store(packed(unit, right), right_units + i - lefts);
    lefts += hn::CountTrue(tag, left);

    auto later = left;
#pragma GCC unroll 2
    for (std::size_t k = 0; k < last; ++k) {
      const auto own = hn::And(later, at < ints(strands[k].end));
      parting.rows[k] += hn::CountTrue(tag, own);
      left_units[k] += hn::IfThenElseZero(own, unit);
      later = hn::AndNot(own, later);
    }
    left_units[last] += hn::IfThenElseZero(later, unit);
  }

  parting.rows[last] = static_cast<std::uint32_t>(lefts - std::reduce(parting.rows.data(), &parting.rows[last]));
#pragma GCC unroll 2
  for (std::size_t k = 0; k <= last; ++k) parting.units[k] = total(left_units[k]);
  parting.low_row = first_where(below == hn::MaxOfLanes(tag, below), below_row);
  parting.high_row = first_where(above == hn::MinOfLanes(tag, above), above_row);
  return parting;
}

}  // namespace skewbench::trees::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
