#include <algorithm>
#include <array>
#include <numeric>

#include "classifiers/trees/gradient/passes.hpp"
#include "dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "classifiers/trees/simd/gradient.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "classifiers/trees/simd/cuts-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace skewbench::trees::gradient::HWY_NAMESPACE {
namespace {

static_assert(widest_vector == block);

HWY_INLINE Floats floats(float value) { return hn::Set(FloatTag(), value); }

HWY_INLINE Ints rows_from(std::size_t first) { return hn::Iota(IntTag(), 0) + ints(static_cast<std::int64_t>(first)); }

HWY_INLINE Floats bound_odds(float* odds) {
  const Floats bounded = hn::Min(hn::Max(hn::LoadU(FloatTag(), odds), floats(1 / surest_odds)), floats(surest_odds));
  hn::StoreU(bounded, FloatTag(), odds);
  return bounded;
}

HWY_INLINE void derive(const Targets& targets, Ints row, Floats weight, Floats odds, Floats& first, Floats& second) {
  const auto outside =
      hn::Or(row<ints(static_cast<std::int64_t>(targets.first)), row> ints(static_cast<std::int64_t>(targets.end) - 1));
  const Floats negative = floats(1) / (floats(1) + odds);
  const Floats positive = odds * negative;
  first = weight * hn::IfThenElse(hn::RebindMask(FloatTag(), outside), positive, hn::Neg(negative));
  second = weight * positive * negative;
}

// Whatever the level, a sum is taken in `block` columns.
std::array<double, 2> sum_rows(const Targets targets) {
  constexpr std::size_t run = 4096;  // that single precision sums
  const std::span weights = targets.weights;
  double firsts = 1e-25;  // which keeps a unit within single precision
  double seconds = firsts;
  for (std::size_t start = 0; start < weights.size(); start += run) {
    std::array<std::array<float, block>, 2> columns;
    for (std::size_t lane = 0; lane < block; lane += lanes) {
      Floats first_sum = floats(0);
      Floats second_sum = floats(0);
      for (std::size_t i = start + lane; i < std::min(start + run, weights.size()); i += block) {
        Floats first;
        Floats second;
        derive(targets, rows_from(i), hn::LoadU(FloatTag(), &weights[i]), bound_odds(targets.odds + i), first, second);
        first_sum += hn::Abs(first);
        second_sum += second;
      }
      hn::StoreU(first_sum, FloatTag(), &columns[0][lane]);
      hn::StoreU(second_sum, FloatTag(), &columns[1][lane]);
    }
    firsts = std::accumulate(columns[0].begin(), columns[0].end(), firsts);
    seconds = std::accumulate(columns[1].begin(), columns[1].end(), seconds);
  }
  return {firsts, seconds};
}

void differentiate_rows(const Targets targets, Derivatives& found) {
  const auto [firsts, seconds] = sum_rows(targets);
  found.first_unit = firsts * 0x1p-30;
  found.second_unit = seconds * 0x1p-30;
  const std::span weights = targets.weights;
  found.of_row.resize(weights.size());
  auto* halves = reinterpret_cast<std::int32_t*>(found.of_row.data());
  const Floats per_first = floats(static_cast<float>(1 / found.first_unit));
  const Floats per_second = floats(static_cast<float>(1 / found.second_unit));
  Ints highs = ints(0);
  Ints lows = ints(0);
  for (std::size_t i = 0; i < weights.size(); i += lanes) {
    Floats first;
    Floats second;
    derive(targets, rows_from(i), hn::LoadU(FloatTag(), &weights[i]), hn::LoadU(FloatTag(), targets.odds + i), first,
           second);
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

void draw_some(const Targets targets, const Role* roles, float eagerness, float greatest_chance, std::uint32_t seed,
               Drawn& drawn) {
  const FloatTag tag;
  const std::span weights = targets.weights;
  const auto chance_of = [=](Ints row, Floats weight, Floats odds) HWY_ATTR {
    Floats first;
    Floats second;
    derive(targets, row, weight, odds, first, second);
    return hn::Min(hn::Abs(first) * floats(eagerness), floats(greatest_chance));
  };
  drawn.rows.clear();
  drawn.weights.clear();
  drawn.odds.clear();
  for (std::size_t start = 0; start < weights.size(); start += stretch) {
    const std::size_t length = std::min(stretch, weights.size() - start);
    std::array<std::int32_t, stretch + block> rows;
    std::array<float, stretch> kept_weights;
    std::array<float, stretch> kept_odds;
    // Short loops let the processor work on many rows at once.
    std::array<float, stretch> needed;
    for (std::size_t i = 0; i < length; i += lanes)
      hn::StoreU(uniform(rows_from(start + i), seed) + floats(0x1p-24F), tag, &needed[i]);
    std::size_t count = 0;
    for (std::size_t i = start; i < start + length; i += lanes) {
      const Floats chance = chance_of(rows_from(i), hn::LoadU(tag, &weights[i]), bound_odds(targets.odds + i));
      const auto taken = hn::RebindMask(IntTag(), hn::LoadU(tag, &needed[i - start]) <= chance);
      store(packed(rows_from(i), taken), &rows[count]);
      count += hn::CountTrue(IntTag(), taken);
    }
    std::size_t learners = 0;
    for (const std::int32_t row : std::span(rows).first(count)) {
      rows[learners] = row;
      kept_weights[learners] = weights[row];
      kept_odds[learners] = targets.odds[row];
      learners += roles[row] == Role::learn;
    }
    std::fill(&kept_weights[0] + learners, &kept_weights[0] + padded(learners), 1);
    std::fill(&kept_odds[0] + learners, &kept_odds[0] + padded(learners), 1);
    for (std::size_t i = 0; i < learners; i += lanes) {
      const Floats weight = hn::LoadU(tag, &kept_weights[i]);
      hn::StoreU(weight / chance_of(load(&rows[i]), weight, hn::LoadU(tag, &kept_odds[i])), tag, &kept_weights[i]);
    }
    drawn.rows.insert(drawn.rows.end(), rows.data(), rows.data() + learners);
    drawn.weights.insert(drawn.weights.end(), kept_weights.data(), kept_weights.data() + learners);
    drawn.odds.insert(drawn.odds.end(), kept_odds.data(), kept_odds.data() + learners);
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

}  // namespace
}  // namespace skewbench::trees::gradient::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace skewbench::trees::gradient {
namespace {

SKEWBENCH_EXPORT(sum_rows);
SKEWBENCH_EXPORT(differentiate_rows);
SKEWBENCH_EXPORT(draw_some);
SKEWBENCH_EXPORT(weigh_all);
SKEWBENCH_EXPORT(find_next);
SKEWBENCH_EXPORT(subtract_all);
SKEWBENCH_EXPORT(bin_numbers);
SKEWBENCH_EXPORT(part_bands);
SKEWBENCH_EXPORT(list_members);
SKEWBENCH_EXPORT(descend);

}  // namespace

std::array<double, 2> sum_derivatives(const Targets& targets) { return SKEWBENCH_DISPATCH(sum_rows)(targets); }

void differentiate(const Targets& targets, Derivatives& derivatives) {
  SKEWBENCH_DISPATCH(differentiate_rows)(targets, derivatives);
}

void draw_rows(const Targets& targets, const Role* roles, float eagerness, float greatest_chance, std::uint32_t seed,
               Drawn& drawn) {
  SKEWBENCH_DISPATCH(draw_some)(targets, roles, eagerness, greatest_chance, seed, drawn);
}

float add_gains(std::span<const Sums> rights, const Terms& terms, float* gains) {
  return SKEWBENCH_DISPATCH(weigh_all)(rights, terms, gains);
}

std::size_t find_gain(std::span<const float> gains, std::size_t start, float least) {
  return SKEWBENCH_DISPATCH(find_next)(gains, start, least);
}

void subtract(std::span<Sums> sums, const Sums* part) { SKEWBENCH_DISPATCH(subtract_all)(sums, part); }

void find_number_bins(const Feature& feature, RowList rows, std::uint8_t* bins) {
  SKEWBENCH_DISPATCH(bin_numbers)(feature, rows, bins);
}

void part_rows(const std::uint8_t* bins, const Cut& cut, Places& lefts, Places& rights) {
  SKEWBENCH_DISPATCH(part_bands)(bins, cut, lefts, rights);
}

std::size_t list_rows(std::span<const Band>& bands, Listed& rows) {
  return SKEWBENCH_DISPATCH(list_members)(bands, rows);
}

void find_leaves(const BinTree& tree, const Shortcut* shortcut, std::span<const std::uint8_t* const> bins_of_feature,
                 std::size_t first, std::size_t count, Leaves& leaves) {
  SKEWBENCH_DISPATCH(descend)(tree, shortcut, bins_of_feature, first, count, leaves);
}

}  // namespace skewbench::trees::gradient
#endif
