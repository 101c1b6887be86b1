// The search for a node's best cut, compiled once for each SIMD level. Include it after <hwy/highway.h>.
#if defined(SKEWBENCH_TREES_SEARCH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SKEWBENCH_TREES_SEARCH_INL
#undef SKEWBENCH_TREES_SEARCH_INL
#else
#define SKEWBENCH_TREES_SEARCH_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <bit>

#include "classifiers/trees/simd/contest-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace skewbench::trees::HWY_NAMESPACE {

static_assert(most_bins / block == 64, "one word has a bit for each block of a histogram");

// Offers a contest the cuts of `Width` columns, which it reads in one pass over the node's rows.
template <std::size_t Width, std::size_t Extent>
class Search {
 public:
  HWY_INLINE Search(const Table& table, Workspace& workspace, const Branch& branch, Strands<Extent> strands,
                    std::size_t slot)
      : histograms_(workspace.histograms.data()),
        rows_(&workspace.rows[branch.first]),
        units_(&workspace.units[branch.first]),
        strands_(strands),
        count_(branch.count),
        slot_(slot) {
    for (std::size_t c = 0; c < Width; ++c) {
      keys_[c] = table.keys(workspace.columns[slot + c]);
      blocks_[c] = (table.bins(workspace.columns[slot + c]) + block - 1) / block;
    }
  }

  HWY_INLINE void run(Contest<Extent>& contest, Strand commonest, std::size_t min_leaf) {
    // Judging a block of cuts costs as much as reading 8 rows for each class, and adding a row to a histogram as much
    // as reading two.
    const std::size_t judging = 8 * strands_.size();
    const std::size_t passes = (2 * (count_ - commonest.size()) + block - 1) / block;
    if (min_leaf == 1 && passes * (count_ + judging) <= 2 * count_ + judging * std::min(blocks_[0], count_))
      return around_rare_rows(contest, commonest);
    // Counting every row for every cut is quicker than judging the blocks that a few rows would fill.
    if (min_leaf > 1 && count_ <= few_rows && count_ * count_ <= 20 * judging * std::min(blocks_[0], count_))
      return after_each_row(contest, min_leaf);

    std::array<std::uint64_t, Width> filled{};
    if (count_ < 16 * blocks_[0]) {
      filled = min_leaf > 1 ? fill<true, true>() : fill<true, false>();
    } else {
      if (min_leaf > 1)
        fill<false, true>();
      else
        fill<false, false>();
      for (std::size_t c = 0; c < Width; ++c) filled[c] = ~std::uint64_t{0} >> (64 - blocks_[c]);
    }
    for (std::size_t c = 0; c < Width; ++c) scan(contest, c, filled[c], min_leaf);
  }

 private:
  static constexpr std::size_t few_rows = 8 * block;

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
  HWY_INLINE void after_each_row(Contest<Extent>& contest, std::size_t min_leaf) const {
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
        contest.offer(ints((slot_ + c) * most_bins - 1) + bound[c], too_few(rows[c], min_leaf),
                      [&](std::size_t k) HWY_ATTR { return below[k][c]; });
    }
  }

  HWY_INLINE hn::Mask<IntTag> too_few(Ints rows_left, std::size_t min_leaf) const {
    return hn::Or(ints(min_leaf) > rows_left, rows_left > ints(count_ - min_leaf));
  }

  // Adds the rows to the histograms. With `Marks` it returns the blocks that it filled, to spare scan() the others.
  template <bool Marks, bool CountsRows>
  HWY_INLINE std::array<std::uint64_t, Width> fill() const {
    const std::array keys = keys_;
    std::array<std::uint64_t, Width> filled{};
    for (std::size_t k = 0; k < strands_.size(); ++k) {
      auto& histograms = histograms_[1 + k].of_column;
      for (std::size_t i = strands_[k].begin, end = strands_[k].end; i < end; ++i) {
        const std::int32_t row = rows_[i];
        const std::int32_t units = units_[i];
#pragma GCC unroll 4
        for (std::size_t c = 0; c < Width; ++c) {
          const std::uint32_t bin = static_cast<std::uint32_t>(keys[c][row]) >> rank_bits;
          histograms[c][bin] += units;
          if constexpr (CountsRows) ++histograms_[0].of_column[c][bin];
          if constexpr (Marks) filled[c] |= std::uint64_t{1} << bin / block;
        }
      }
    }
    return filled;
  }

  // Offers the cut after each bin of the filled blocks, and empties them.
  HWY_INLINE void scan(Contest<Extent>& contest, std::size_t c, std::uint64_t filled, std::size_t min_leaf) const {
    ByStrand<Ints, Extent> units;
#pragma GCC unroll 2
    for (std::size_t k = 0, classes = strands_.size(); k < classes; ++k) units[k] = ints(0);
    Ints rows = ints(0);
    for (; filled != 0; filled &= filled - 1) {
      for (std::size_t part = 0; part < block; part += lanes) {
        const std::size_t first = std::countr_zero(filled) * block + part;
        const Ints name = hn::Iota(IntTag(), 0) + ints((slot_ + c) * most_bins + first);
        auto barred = hn::FirstN(IntTag(), 0);
        if (min_leaf > 1) {
          rows = take_sums(rows, &histograms_[0].of_column[c][first]);
          barred = too_few(rows, min_leaf);
        }
        contest.offer(name, barred, [&](std::size_t k) HWY_ATTR {
          return units[k] = take_sums(units[k], &histograms_[1 + k].of_column[c][first]);
        });
      }
    }
  }

  Workspace::Histograms* histograms_;
  const std::int32_t* rows_;
  const std::int32_t* units_;
  Strands<Extent> strands_;
  std::size_t count_;
  std::size_t slot_;
  std::array<const Key*, Width> keys_;
  std::array<std::size_t, Width> blocks_;
};

}  // namespace skewbench::trees::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
