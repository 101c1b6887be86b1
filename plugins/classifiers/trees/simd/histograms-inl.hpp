// The search of a large node, by histograms. It is compiled once for each SIMD level; include it after <hwy/highway.h>.
//
// Where a column has many bins for the node's rows, they are first counted by blocks of bins. Those counts bound
// the cuts within each block, and only the blocks that might still win are counted bin by bin. The winner is that of a
// full search.
#if defined(SKEWBENCH_TREES_HISTOGRAMS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SKEWBENCH_TREES_HISTOGRAMS_INL
#undef SKEWBENCH_TREES_HISTOGRAMS_INL
#else
#define SKEWBENCH_TREES_HISTOGRAMS_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "classifiers/trees/simd/contest-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace skewbench::trees::HWY_NAMESPACE {

inline constexpr std::size_t most_blocks = most_bins / block;
static_assert(most_blocks == 64, "one word has a bit for each block of a histogram");

// A bin holds units. Where leaves have a least size it is twice as wide, and the same addition counts the row.
template <class Bin>
HWY_INLINE void add_to_bin(Workspace::Histogram& histogram, std::size_t bin, std::int32_t units,
                           std::uint64_t rows = 1) {
  std::int32_t* place = &histogram[bin * (sizeof(Bin) / sizeof units)];
  Bin sum = 0;
  std::memcpy(&sum, place, sizeof sum);
  sum += static_cast<Bin>(rows << 32) | static_cast<std::uint32_t>(units);
  std::memcpy(place, &sum, sizeof sum);
}

using Shifts = std::array<std::uint32_t, Workspace::group>;

// A row's bin is its key, shifted. Inlined, this loop would run out of registers.
template <class Bin, std::size_t Width>
HWY_NOINLINE void add_rows(const NodeRows& node, const Shifts& shifts) {
  const auto keys = node.keys;
  const Shifts by = shifts;
  const std::int32_t* rows = node.rows;
  const std::int32_t* units = node.units;
  Workspace::Histograms* histograms = node.histograms;
  for (std::size_t k = 0, i = 0; i < node.count; ++k, ++histograms) {
#pragma GCC unroll 2
    for (const std::size_t end = node.strands[k].end; i < end; ++i) {
      const std::int32_t row = rows[i];
      const std::int32_t unit = units[i];
#pragma GCC unroll 4
      for (std::size_t c = 0; c < Width; ++c)
        add_to_bin<Bin>(histograms->of_column[c], static_cast<std::uint32_t>(keys[c][row]) >> by[c], unit);
    }
  }
}

// The same for the bins of one column from `first` up to `end`. The rows below them count in the first.
template <class Bin>
HWY_NOINLINE void add_rows_within(const NodeRows& node, std::size_t c, std::size_t first, std::size_t end) {
  const IntTag tag;
  const Key* keys = node.keys[c];
  const std::int32_t* rows = node.rows;
  const std::int32_t* units = node.units;
  std::int32_t* kept_bins = node.spare_rows;
  std::int32_t* kept_units = node.spare_units;
  for (std::size_t k = 0; k < node.strands.size(); ++k) {
    std::size_t kept = 0;
    Ints units_below = ints(0);
    Ints rows_below = ints(0);
    for (std::size_t i = node.strands[k].begin, last = node.strands[k].end; i < last; i += lanes) {
      const auto present = hn::FirstN(tag, last - i);
      const Ints bin =
          hn::ShiftRight<rank_bits>(hn::GatherIndex(tag, keys, hn::IfThenElseZero(present, load(rows + i))));
      const Ints unit = load(units + i);
      const auto below = hn::And(present, bin < ints(first));
      const auto within = hn::AndNot(below, hn::And(present, bin < ints(end)));
      units_below += hn::IfThenElseZero(below, unit);
      rows_below -= hn::VecFromMask(tag, below);
      store(packed(bin, within), kept_bins + kept);
      store(packed(unit, within), kept_units + kept);
      kept += hn::CountTrue(tag, within);
    }
    Workspace::Histogram& histogram = node.histograms[k].of_column[c];
    add_to_bin<Bin>(histogram, first, total(units_below), total(rows_below));
    for (std::size_t i = 0; i < kept; ++i) add_to_bin<Bin>(histogram, kept_bins[i], kept_units[i]);
  }
}

template <class Bin, std::size_t Extent>
class HistogramSearch {
 public:
  HWY_INLINE HistogramSearch(const NodeRows& node, Contest<Extent>& contest) : node_(node), contest_(contest) {}

  HWY_INLINE void run() {
    Shifts shifts{};
    for (std::size_t c = 0; c < node_.width; ++c) shifts[c] = rank_bits + (by_blocks(c) ? std::countr_zero(block) : 0);
    if (node_.width == 3)
      add_rows<Bin, 3>(node_, shifts);
    else if (node_.width == 2)
      add_rows<Bin, 2>(node_, shifts);
    else
      add_rows<Bin, 1>(node_, shifts);

    std::array<Survey, Workspace::group> surveys;
    Floats reached = contest_.impurities();
    for (std::size_t c = 0; c < node_.width; ++c)
      if (by_blocks(c)) reached = hn::Min(reached, survey(c, surveys[c]));
    for (std::size_t c = 0; c < node_.width; ++c) {
      if (!by_blocks(c))
        scan(c, ~std::uint64_t{0} >> (most_blocks - node_.blocks[c]));
      else if (const std::uint64_t blocks = refill(c, surveys[c], hn::Min(reached, contest_.impurities())))
        scan(c, blocks);
    }
  }

 private:
  static constexpr bool counts_rows = sizeof(Bin) > sizeof(std::int32_t);

  // What a vector of bins holds, and the running sums up to each of them.
  struct Sums {
    ByStrand<Ints, Extent> own;
    ByStrand<Ints, Extent> units;
    Ints rows;
  };

  // The least impurity that a cut within each block might have, and which blocks have rows.
  struct Survey {
    std::array<float, most_blocks> at_best;
    std::uint64_t filled;
  };

  // Reading the rows again costs as much as scanning a block for every 32, and the survey as much as scanning 3.
  HWY_INLINE bool by_blocks(std::size_t c) const { return node_.count / 32 + 3 < node_.blocks[c]; }

  HWY_INLINE void clear(Sums& sums) const {
#pragma GCC unroll 2
    for (std::size_t k = 0, classes = contest_.classes(); k < classes; ++k) sums.units[k] = ints(0);
    sums.rows = ints(0);
  }

  // Moves the sums on to the next vector of bins, which it empties. Returns those that had rows.
  HWY_INLINE hn::Mask<IntTag> advance(Sums& sums, std::size_t c, std::size_t first) const {
    Ints any = ints(0);
    Ints rows = ints(0);
#pragma GCC unroll 2
    for (std::size_t k = 0, classes = contest_.classes(); k < classes; ++k) {
      std::int32_t* bins = &node_.histograms[k].of_column[c][counts_rows ? 2 * first : first];
      Ints units = load(bins);
      if constexpr (counts_rows) {
        Ints own_rows;
        hn::LoadInterleaved2(IntTag(), bins, units, own_rows);
        store(ints(0), bins + lanes);
        rows += own_rows;
      }
      store(ints(0), bins);
      any |= sums.own[k] = units;
      sums.units[k] = running_sums(sums.units[k], units);
    }
    if constexpr (counts_rows) sums.rows = running_sums(sums.rows, rows);
    return any > ints(0);
  }

  HWY_INLINE hn::Mask<IntTag> barred(const Sums& sums) const {
    return counts_rows ? node_.too_few(sums.rows) : hn::FirstN(IntTag(), 0);
  }

  // No cut within these blocks does better. Of two classes, the best would have one's rows on the left and the other's
  // on the right. With more, the block's rows are left out, since no row lowers the impurity of the side that it joins.
  HWY_INLINE Floats at_best(const Sums& sums) const {
    const auto without = [&](auto is_left_out) HWY_ATTR {
      return contest_.sides([&](std::size_t k)
                                HWY_ATTR { return is_left_out(k) ? sums.units[k] - sums.own[k] : sums.units[k]; });
    };
    if constexpr (Extent == 2) {
      const auto one = without([](std::size_t k) { return k == 0; });
      const auto other = without([](std::size_t k) { return k == 1; });
      return hn::Min(one[0].impurity() + one[1].impurity(), other[0].impurity() + other[1].impurity());
    } else {
      return without([](std::size_t) { return true; })[0].impurity() +
             without([](std::size_t) { return false; })[1].impurity();
    }
  }

  // Reads a histogram of blocks. Returns each lane's least impurity of a cut between two of them.
  HWY_INLINE Floats survey(std::size_t c, Survey& found) const {
    const FloatTag tag;
    Floats least = hn::Set(tag, no_impurity);
    Sums sums;
    clear(sums);
    found.filled = 0;
    for (std::size_t first = 0; first < node_.blocks[c]; first += lanes) {
      found.filled |= bits_of(advance(sums, c, first)) << first;
      const auto [left, right] = contest_.sides([&](std::size_t k) HWY_ATTR { return sums.units[k]; });
      least =
          hn::IfThenElse(hn::RebindMask(tag, barred(sums)), least, hn::Min(least, left.impurity() + right.impurity()));
      hn::StoreU(at_best(sums), tag, &found.at_best[first]);
    }
    return least;
  }

  // Counts bin by bin from the first block that might win to the last, and returns those of them that have rows.
  HWY_INLINE std::uint64_t refill(std::size_t c, const Survey& found, Floats reached) const {
    const FloatTag tag;
    constexpr float rounding = 1.0002F;  // more than sums over most_classes can be wrong by
    const Floats limit = hn::MinOfLanes(tag, reached) * hn::Set(tag, rounding);
    std::uint64_t open = 0;
    for (std::size_t first = 0; first < node_.blocks[c]; first += lanes)
      open |= bits_of(hn::RebindMask(IntTag(), hn::LoadU(tag, &found.at_best[first]) <= limit)) << first;
    open &= found.filled;
    if (open == 0) return 0;
    const int first = std::countr_zero(open);
    const int last = static_cast<int>(std::bit_width(open)) - 1;
    add_rows_within<Bin>(node_, c, first * block, (last + 1) * block);
    return found.filled & ((std::uint64_t{2} << last) - (std::uint64_t{1} << first));
  }

  // Offers the cut after each bin of these blocks, and empties them.
  HWY_INLINE void scan(std::size_t c, std::uint64_t blocks) const {
    Sums sums;
    clear(sums);
    for (; blocks != 0; blocks &= blocks - 1) {
      for (std::size_t part = 0; part < block; part += lanes) {
        const std::size_t first = std::countr_zero(blocks) * block + part;
        advance(sums, c, first);
        const Ints name = hn::Iota(IntTag(), 0) + ints((node_.slot + c) * most_bins + first);
        contest_.offer(name, barred(sums), [&](std::size_t k) HWY_ATTR { return sums.units[k]; });
      }
    }
  }

  const NodeRows& node_;
  Contest<Extent>& contest_;
};

}  // namespace skewbench::trees::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
