#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "classifiers/trees/gradient/passes.hpp"
#include "dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "classifiers/trees/simd/gradient.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "classifiers/trees/simd/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace skewbench::trees::gradient::HWY_NAMESPACE {
namespace {

using namespace trees::HWY_NAMESPACE;

static_assert(widest_vector == block);

HWY_INLINE Floats floats(float value) { return hn::Set(FloatTag(), value); }

HWY_INLINE void derive(const float* weights, float* odds, Floats& first, Floats& second) {
  const FloatTag tag;
  const Floats weight = hn::LoadU(tag, weights);
  const Floats bounded = hn::Min(hn::Max(hn::LoadU(tag, odds), floats(1 / surest_odds)), floats(surest_odds));
  hn::StoreU(bounded, tag, odds);
  const Floats negative = floats(1) / (floats(1) + bounded);
  const Floats positive = bounded * negative;
  first = hn::Neg(weight) * hn::IfThenElse(weight < floats(0), positive, negative);
  second = hn::Abs(weight) * positive * negative;
}

// Whatever the level, a sum is taken in `block` columns.
void find_units(std::span<const float> weights, float* odds, Derivatives& found) {
  constexpr std::size_t run = 4096;  // that single precision sums
  double firsts = 1e-25;             // which keeps a unit within single precision
  double seconds = firsts;
  for (std::size_t start = 0; start < weights.size(); start += run) {
    std::array<std::array<float, block>, 2> columns;
    for (std::size_t lane = 0; lane < block; lane += lanes) {
      Floats first_sum = floats(0);
      Floats second_sum = floats(0);
      for (std::size_t i = start + lane; i < std::min(start + run, weights.size()); i += block) {
        Floats first;
        Floats second;
        derive(&weights[i], odds + i, first, second);
        first_sum += hn::Abs(first);
        second_sum += second;
      }
      hn::StoreU(first_sum, FloatTag(), &columns[0][lane]);
      hn::StoreU(second_sum, FloatTag(), &columns[1][lane]);
    }
    firsts = std::accumulate(columns[0].begin(), columns[0].end(), firsts);
    seconds = std::accumulate(columns[1].begin(), columns[1].end(), seconds);
  }
  found.first_unit = firsts * 0x1p-30;
  found.second_unit = seconds * 0x1p-30;
}

void differentiate_rows(std::span<const float> weights, float* odds, Derivatives& found) {
  find_units(weights, odds, found);
  found.of_row.resize(weights.size());
  auto* halves = reinterpret_cast<std::int32_t*>(found.of_row.data());
  const Floats per_first = floats(static_cast<float>(1 / found.first_unit));
  const Floats per_second = floats(static_cast<float>(1 / found.second_unit));
  Ints highs = ints(0);
  Ints lows = ints(0);
  for (std::size_t i = 0; i < weights.size(); i += lanes) {
    Floats first;
    Floats second;
    derive(&weights[i], odds + i, first, second);
    const Ints high = hn::NearestInt(first * per_first);
    const Ints low = hn::NearestInt(second * per_second);
    hn::StoreInterleaved2(low, high, IntTag(), halves + 2 * i);
    highs += high;
    lows += low;
  }
  found.total =
      (Sums{hn::GetLane(hn::SumOfLanes(IntTag(), highs))} << 32) + hn::GetLane(hn::SumOfLanes(IntTag(), lows));
}

// In [0, 1), by hashing: a row's draw then depends on no other row's. The multipliers are MurmurHash3's.
HWY_INLINE Floats uniform(Ints row, std::uint32_t seed) {
  const hn::RebindToUnsigned<IntTag> tag;
  auto bits = hn::BitCast(tag, row) + hn::Set(tag, seed);
  bits = (bits ^ hn::ShiftRight<16>(bits)) * hn::Set(tag, 0x85ebca6bU);
  bits = (bits ^ hn::ShiftRight<13>(bits)) * hn::Set(tag, 0xc2b2ae35U);
  return hn::ConvertTo(FloatTag(), hn::BitCast(IntTag(), hn::ShiftRight<8>(bits))) * floats(0x1p-24F);
}

void draw_some(std::span<const float> weights, float* odds, float eagerness, float greatest_chance, std::uint32_t seed,
               Drawn& drawn) {
  const FloatTag tag;
  drawn.rows.clear();
  drawn.weights.clear();
  drawn.odds.clear();
  for (std::size_t start = 0; start < weights.size(); start += stretch) {
    std::array<std::int32_t, stretch> rows;
    std::array<float, stretch> kept_weights;
    std::array<float, stretch> kept_odds;
    std::size_t count = 0;
    for (std::size_t i = start; i < std::min(start + stretch, weights.size()); i += lanes) {
      Floats first;
      Floats second;
      derive(&weights[i], odds + i, first, second);
      const Floats chance = hn::Min(hn::Abs(first) * floats(eagerness), floats(greatest_chance));
      const Ints row = hn::Iota(IntTag(), 0) + ints(static_cast<std::int64_t>(i));
      const auto taken = hn::RebindMask(IntTag(), uniform(row, seed) + floats(0x1p-24F) <= chance);
      const auto keep = [&](Floats values, float* out) HWY_ATTR {
        hn::StoreU(hn::BitCast(tag, packed(hn::BitCast(IntTag(), values), taken)), tag, out);
      };
      store(packed(row, taken), &rows[count]);
      keep(hn::LoadU(tag, &weights[i]) / hn::Max(chance, floats(0x1p-24F)), &kept_weights[count]);
      keep(hn::LoadU(tag, odds + i), &kept_odds[count]);
      count += hn::CountTrue(IntTag(), taken);
    }
    drawn.rows.insert(drawn.rows.end(), rows.data(), rows.data() + count);
    drawn.weights.insert(drawn.weights.end(), kept_weights.data(), kept_weights.data() + count);
    drawn.odds.insert(drawn.odds.end(), kept_odds.data(), kept_odds.data() + count);
  }
  drawn.weights.resize(padded(drawn.rows.size()));
  drawn.odds.resize(drawn.weights.size());
}

template <bool Ordered>
HWY_INLINE float weigh(std::span<const Sums> rights, const Terms terms, float* gains) {
  const FloatTag tag;
  const auto* halves = reinterpret_cast<const std::int32_t*>(rights.data());
  Floats greatest = floats(0);
  for (std::size_t i = 0; i < rights.size(); i += lanes) {
    Ints second_right;
    Ints first_right;
    hn::LoadInterleaved2(IntTag(), halves + 2 * i, second_right, first_right);
    const Ints second_left = ints(terms.total & UINT32_MAX) - second_right;
    const Floats left = hn::ConvertTo(tag, ints(terms.total >> 32) - first_right);
    const Floats right = hn::ConvertTo(tag, first_right);
    const Floats below_left = hn::ConvertTo(tag, second_left) + floats(terms.lambda);
    const Floats below_right = hn::ConvertTo(tag, second_right) + floats(terms.lambda);
    Floats step_left = left / below_left;
    Floats step_right = right / below_right;
    auto barred = hn::RebindMask(tag, hn::Min(second_left, second_right) < ints(terms.least_second));
    Floats worth = left * step_left + right * step_right;
    if constexpr (Ordered) {
      step_left = hn::Min(hn::Max(step_left, floats(terms.lowest)), floats(terms.highest));
      step_right = hn::Min(hn::Max(step_right, floats(terms.lowest)), floats(terms.highest));
      worth =
          (left + left - below_left * step_left) * step_left + (right + right - below_right * step_right) * step_right;
      barred = hn::Or(barred, hn::LoadU(tag, &terms.directions[i]) * (step_left - step_right) < floats(0));
    }
    const Floats gain = hn::IfThenZeroElse(barred, hn::Max(worth - floats(terms.whole), floats(0)));
    const Floats sum = hn::LoadU(tag, gains + i) + gain;
    hn::StoreU(sum, tag, gains + i);
    greatest = hn::Max(greatest, sum);
  }
  return hn::GetLane(hn::MaxOfLanes(tag, greatest));
}

float weigh_all(std::span<const Sums> rights, const Terms& terms, float* gains) {
  return !terms.directions.empty() ? weigh<true>(rights, terms, gains) : weigh<false>(rights, terms, gains);
}

std::size_t find_next(std::span<const float> gains, std::size_t start, float least) {
  for (; start % lanes != 0; ++start)
    if (gains[start] >= least) return start;
  for (; start < gains.size(); start += lanes) {
    const auto found = hn::LoadU(FloatTag(), &gains[start]) >= floats(least);
    if (!hn::AllFalse(FloatTag(), found)) return start + hn::FindFirstTrue(FloatTag(), found);
  }
  return start;
}

void subtract_all(std::span<Sums> sums, const Sums* part) {
  const hn::CappedTag<Sums, block> tag;
  for (std::size_t i = 0; i < sums.size(); i += hn::Lanes(tag))
    hn::StoreU(hn::LoadU(tag, &sums[i]) - hn::LoadU(tag, part + i), tag, &sums[i]);
}

using BinsOfFeature = std::span<const std::uint8_t* const>;

// All rows take one step, until none moves.
void descend_by_row(const BinTree& tree, BinsOfFeature bins, std::size_t first, std::size_t count, Leaves& leaves) {
  std::array<std::uint32_t, stretch> moving;
  std::iota(moving.data(), moving.data() + count, 0);
  std::fill_n(leaves.begin(), count, 0);
  for (std::size_t left = tree[0].left != 0 ? count : 0, kept = 0; left > 0; left = std::exchange(kept, 0)) {
    for (const std::uint32_t row : std::span(moving).first(left)) {
      const Fork& fork = tree[leaves[row]];
      const std::uint32_t next = leaves[row] = fork.left + fork.cut.goes_right(bins[fork.cut.feature][first + row]);
      moving[kept] = row;
      kept += tree[next].left != next;
    }
  }
}

// Where a byte can name a fork, it is quicker to put each cut to all the rows, a vector at a time.
void descend(const BinTree& tree, BinsOfFeature bins, std::size_t first, std::size_t count, Leaves& leaves) {
#if HWY_TARGET != HWY_SCALAR
  if (tree.size() <= 256 && count >= block) {
    const hn::CappedTag<std::uint8_t, spare_bins> tag;
    const auto bytes = [&](std::size_t value) HWY_ATTR { return hn::Set(tag, static_cast<std::uint8_t>(value)); };
    alignas(64) std::array<std::uint8_t, stretch> at{};
    for (std::size_t index = 0; index < tree.size(); ++index) {
      const Fork fork = tree[index];
      if (fork.left == index) continue;
      const std::uint8_t* column = bins[fork.cut.feature] + first;
      const auto step = [&](auto goes_right) HWY_ATTR {
        for (std::size_t i = 0; i < count; i += hn::Lanes(tag)) {
          const auto here = hn::Load(tag, &at[i]);
          const auto next = bytes(fork.left) - goes_right(hn::LoadU(tag, column + i));
          hn::Store(hn::IfThenElse(here == bytes(index), next, here), tag, &at[i]);
        }
      };
      const auto beyond = [&](auto bin) HWY_ATTR { return hn::VecFromMask(tag, bin > bytes(fork.cut.last_left)); };
      if (fork.cut.also_right == 0) {
        step(beyond);
        continue;
      }
      alignas(16) std::array<std::uint8_t, named_bins + 1> named;
      for (std::size_t bin = 0; bin < named.size(); ++bin) named[bin] = UINT8_MAX * (fork.cut.also_right >> bin & 1);
      const auto table = hn::LoadDup128(tag, named.data());
      step([&](auto bin)
               HWY_ATTR { return beyond(bin) | hn::TableLookupBytes(table, hn::Min(bin, bytes(named_bins))); });
    }
    const hn::RebindToUnsigned<IntTag> wide;
    const hn::Rebind<std::uint8_t, IntTag> narrow;
    for (std::size_t i = 0; i < count; i += lanes)
      hn::StoreU(hn::PromoteTo(wide, hn::LoadU(narrow, &at[i])), wide, &leaves[i]);
    return;
  }
#endif
  descend_by_row(tree, bins, first, count, leaves);
}

}  // namespace
}  // namespace skewbench::trees::gradient::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace skewbench::trees::gradient {
namespace {

SKEWBENCH_EXPORT(differentiate_rows);
SKEWBENCH_EXPORT(draw_some);
SKEWBENCH_EXPORT(weigh_all);
SKEWBENCH_EXPORT(find_next);
SKEWBENCH_EXPORT(subtract_all);
SKEWBENCH_EXPORT(descend);

}  // namespace

void differentiate(std::span<const float> weights, float* odds, Derivatives& derivatives) {
  SKEWBENCH_DISPATCH(differentiate_rows)(weights, odds, derivatives);
}

void draw_rows(std::span<const float> weights, float* odds, float eagerness, float greatest_chance, std::uint32_t seed,
               Drawn& drawn) {
  SKEWBENCH_DISPATCH(draw_some)(weights, odds, eagerness, greatest_chance, seed, drawn);
}

float add_gains(std::span<const Sums> rights, const Terms& terms, float* gains) {
  return SKEWBENCH_DISPATCH(weigh_all)(rights, terms, gains);
}

std::size_t find_gain(std::span<const float> gains, std::size_t start, float least) {
  return SKEWBENCH_DISPATCH(find_next)(gains, start, least);
}

void subtract(std::span<Sums> sums, const Sums* part) { SKEWBENCH_DISPATCH(subtract_all)(sums, part); }

void find_leaves(const BinTree& tree, std::span<const std::uint8_t* const> bins_of_feature, std::size_t first,
                 std::size_t count, Leaves& leaves) {
  SKEWBENCH_DISPATCH(descend)(tree, bins_of_feature, first, count, leaves);
}

}  // namespace skewbench::trees::gradient
#endif
