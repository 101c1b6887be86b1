// The search for a node's best cut, compiled once for each SIMD level. Include it after <hwy/highway.h>.
#if defined(SKEWBENCH_TREES_SEARCH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SKEWBENCH_TREES_SEARCH_INL
#undef SKEWBENCH_TREES_SEARCH_INL
#else
#define SKEWBENCH_TREES_SEARCH_INL
#endif

#include <hwy/highway.h>

#include <algorithm>

#include "classifiers/trees/simd/histograms-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace skewbench::trees::HWY_NAMESPACE {

inline constexpr std::size_t few_rows = 2 * block;

// A small node is searched without histograms: each lane takes one cut, and reads all the rows.
template <std::size_t Width, std::size_t Extent>
class LaneSearch {
 public:
  HWY_INLINE LaneSearch(const NodeRows& node, Strands<Extent> strands)
      : node_(node), rows_(node.rows), units_(node.units), strands_(strands), count_(node.count), slot_(node.slot) {
    std::copy_n(node.keys.begin(), Width, keys_.begin());
  }

  HWY_INLINE void run(Contest<Extent>& contest, Strand commonest) const {
    if (node_.min_leaf == 1)
      around_rare_rows(contest, commonest);
    else
      after_each_row(contest);
  }

 private:
  // The best cut is next to a row that is not of the commonest class. Each lane sums the rows on the left of one.
  HWY_INLINE void around_rare_rows(Contest<Extent>& contest, Strand commonest) const {
    const std::array keys = keys_;
    const std::size_t cuts = 2 * (count_ - commonest.size());
    for (std::size_t first = 0; first < cuts; first += lanes) {
      const Ints cut = hn::Iota(IntTag(), 0) + ints(first);  // 2i is before rare row i, and 2i + 1 after it
      std::array<Ints, Width> bound;
#pragma GCC unroll 4
      for (Ints& key : bound) key = ints(-1);  // a spare lane has no rows on its left
      for (std::size_t i = first / 2; 2 * i < std::min(first + lanes, cuts); ++i) {
        const auto own = hn::ShiftRight<1>(cut) == ints(i);
        const std::int32_t row = rows_[i < commonest.begin ? i : i + commonest.size()];
#pragma GCC unroll 4
        for (std::size_t c = 0; c < Width; ++c) bound[c] = hn::IfThenElse(own, ints(keys[c][row]), bound[c]);
      }
      // Past the last bin a bound wraps below 0, which leaves one side empty, as it should be.
#pragma GCC unroll 4
      for (Ints& key : bound) key = hn::ShiftLeft<rank_bits>(hn::ShiftRight<rank_bits>(key) + (cut & ints(1)));
      ByStrand<std::array<Ints, Width>, Extent> below;
#pragma GCC unroll 2
      for (std::size_t k = 0, classes = strands_.size(); k < classes; ++k)
        below[k] = units_below(bound, keys, strands_[k]);
#pragma GCC unroll 4
      for (std::size_t c = 0; c < Width; ++c)
        contest.offer(ints((slot_ + c) * most_bins - 1) + hn::ShiftRight<rank_bits>(bound[c]), hn::FirstN(IntTag(), 0),
                      [&](std::size_t k) HWY_ATTR { return below[k][c]; });
    }
  }

  HWY_INLINE std::array<Ints, Width> units_below(const std::array<Ints, Width>& bound,
                                                 std::array<const Key*, Width> keys, Strand strand) const {
    std::array<Ints, Width> sums;
#pragma GCC unroll 4
    for (Ints& sum : sums) sum = ints(0);
    for (std::size_t i = strand.begin; i < strand.end; ++i) {
      const Ints units = ints(units_[i]);
#pragma GCC unroll 4
      for (std::size_t c = 0; c < Width; ++c) sums[c] += hn::IfThenElseZero(bound[c] > ints(keys[c][rows_[i]]), units);
    }
    return sums;
  }

  // Each lane counts the rows up to one row's bin.
  HWY_INLINE void after_each_row(Contest<Extent>& contest) const {
    std::array<std::array<std::int32_t, few_rows + block>, Width> bins;
#pragma GCC unroll 4
    for (std::size_t c = 0; c < Width; ++c) {
      for (std::size_t i = 0; i < count_; ++i) bins[c][i] = keys_[c][rows_[i]] >> rank_bits;
      store(ints(-1), &bins[c][count_]);
    }
    for (std::size_t first = 0; first < count_; first += lanes) {
      std::array<Ints, Width> bound;
      std::array<Ints, Width> rows;
#pragma GCC unroll 4
      for (std::size_t c = 0; c < Width; ++c) {
        bound[c] = load(&bins[c][first]) + ints(1);
        rows[c] = ints(0);
      }
      ByStrand<std::array<Ints, Width>, Extent> below;
#pragma GCC unroll 2
      for (std::size_t k = 0, classes = strands_.size(); k < classes; ++k) {
        std::array<Ints, Width> sums;
#pragma GCC unroll 4
        for (Ints& sum : sums) sum = ints(0);
        for (std::size_t i = strands_[k].begin; i < strands_[k].end; ++i) {
#pragma GCC unroll 4
          for (std::size_t c = 0; c < Width; ++c) {
            const auto left = bound[c] > ints(bins[c][i]);
            sums[c] += hn::IfThenElseZero(left, ints(units_[i]));
            rows[c] -= hn::VecFromMask(IntTag(), left);
          }
        }
        below[k] = sums;
      }
#pragma GCC unroll 4
      for (std::size_t c = 0; c < Width; ++c)
        contest.offer(ints((slot_ + c) * most_bins - 1) + bound[c], node_.too_few(rows[c]),
                      [&](std::size_t k) HWY_ATTR { return below[k][c]; });
    }
  }

  const NodeRows& node_;
  const std::int32_t* rows_;
  const std::int32_t* units_;
  Strands<Extent> strands_;
  std::size_t count_;
  std::size_t slot_;
  std::array<const Key*, Width> keys_;
};

// Judging a block of cuts costs as much as reading 8 rows for each class, and adding a row to a histogram as much as
// reading two.
HWY_INLINE bool suits_lanes(const NodeRows& node, Strand commonest) {
  if (node.min_leaf > 1) return node.count <= few_rows;
  const std::size_t judging = 8 * node.strands.size();
  const std::size_t passes = (2 * (node.count - commonest.size()) + block - 1) / block;
  return passes * (node.count + judging) <= 2 * node.count + judging * std::min(node.blocks[0], node.count);
}

// Offers the contest the cuts of the node's columns, in the way that costs least.
template <std::size_t Extent>
HWY_INLINE void search(const NodeRows& node, Strands<Extent> strands, Strand commonest, Contest<Extent>& contest) {
  if (!suits_lanes(node, commonest)) {
    if (node.min_leaf == 1)
      HistogramSearch<std::uint32_t, Extent>(node, contest).run();
    else
      HistogramSearch<std::uint64_t, Extent>(node, contest).run();
  } else if (node.width == 3) {
    LaneSearch<3, Extent>(node, strands).run(contest, commonest);
  } else if (node.width == 2) {
    LaneSearch<2, Extent>(node, strands).run(contest, commonest);
  } else {
    LaneSearch<1, Extent>(node, strands).run(contest, commonest);
  }
}

}  // namespace skewbench::trees::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
