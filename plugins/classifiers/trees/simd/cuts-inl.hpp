// Finding rows' bins and putting a boosted tree's cuts to them, compiled once for each SIMD level.
#if defined(SKEWBENCH_TREES_CUTS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SKEWBENCH_TREES_CUTS_INL
#undef SKEWBENCH_TREES_CUTS_INL
#else
#define SKEWBENCH_TREES_CUTS_INL
#endif

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "classifiers/trees/gradient/passes.hpp"
#include "classifiers/trees/simd/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace skewbench::trees::gradient::HWY_NAMESPACE {
namespace {

using namespace trees::HWY_NAMESPACE;

// Of `block` numbers.
HWY_INLINE std::size_t count_less(const float* numbers, Floats limit) {
  std::size_t count = 0;
#pragma GCC unroll 4
  for (std::size_t i = 0; i < block; i += lanes)
    count += hn::CountTrue(FloatTag(), hn::LoadU(FloatTag(), numbers + i) < limit);
  return count;
}

// Single precision finds the block of steps and then the place in it. That may fall short, but never goes too far.
void bin_numbers(const Feature& feature, RowList rows, std::uint8_t* bins) {
  const std::span<const double> steps = feature.steps;
  const auto value_of = [column = feature.source.columns[0], gap = feature.gap](const double* row) {
    return std::isnan(row[column]) ? gap : row[column];
  };
  const auto search = [=](double value) { return std::ranges::lower_bound(steps, value) - steps.begin(); };
  if (rows.size() < block) {
    for (const double* row : rows) *bins++ = static_cast<std::uint8_t>(search(value_of(row)));
    return;
  }
  static_assert(std::numeric_limits<float>::is_iec559, "so a double that is too large becomes an infinity");
  std::array<float, most_bins> rough;
  std::fill(std::copy(steps.begin(), steps.end(), rough.begin()), rough.end(), INFINITY);
  std::array<float, block> lasts;
  for (std::size_t i = 0; i < block; ++i) lasts[i] = rough[(i + 1) * block - 1];
  for (const double* row : rows) {
    const double value = value_of(row);
    const Floats limit = hn::Set(FloatTag(), static_cast<float>(value));
    std::size_t bin = block * count_less(lasts.data(), limit);
    bin += count_less(&rough[bin], limit);
    if (rough[bin] == hn::GetLane(limit)) bin = search(value);
    *bins++ = static_cast<std::uint8_t>(bin);
  }
}

using ByteTag = hn::CappedTag<std::uint8_t, band_rows>;
using Bytes = hn::Vec<ByteTag>;
constexpr std::size_t byte_lanes = hn::MaxLanes(ByteTag());

HWY_INLINE Bytes bytes(std::size_t value) { return hn::Set(ByteTag(), static_cast<std::uint8_t>(value)); }

// For each index below 16, that byte of the table.
HWY_INLINE Bytes look_up(const std::uint8_t* table, Bytes index) {
#if HWY_TARGET == HWY_SCALAR
  return bytes(table[hn::GetLane(index)]);
#else
  return hn::TableLookupBytes(hn::LoadDup128(ByteTag(), table), index);
#endif
}

// Calls work(goes_right), which is to turn a vector of bins into 255 for those that the cut sends right, and else 0.
template <class Work>
HWY_INLINE void with_cut(const Cut cut, Work work) {
  const Bytes last_left = bytes(cut.last_left);
  const auto beyond = [&](Bytes bin) HWY_ATTR { return hn::VecFromMask(ByteTag(), bin > last_left); };
  if (cut.also_right == 0) return work(beyond);
  alignas(16) std::array<std::uint8_t, named_bins + 1> named;
  for (std::size_t bin = 0; bin < named.size(); ++bin) named[bin] = UINT8_MAX * (cut.also_right >> bin & 1);
  work([&](Bytes bin) HWY_ATTR { return beyond(bin) | look_up(named.data(), hn::Min(bin, bytes(named_bins))); });
}

void part_bands(const std::uint8_t* bins, const Cut& cut, Places& lefts, Places& rights) {
  rights.bands.resize(lefts.bands.size());
  with_cut(cut, [&](auto goes_right) HWY_ATTR {
    const std::uint8_t* column = bins;
    Band* left = lefts.bands.data();
    Band* right = rights.bands.data();
    std::size_t count = 0;
    for (const auto [first, members] : lefts.bands) {
      std::uint64_t sent = 0;
#pragma GCC unroll 4
      for (std::size_t i = 0; i < band_rows; i += byte_lanes) {
        std::uint64_t bits = 0;
        const Bytes answers = goes_right(hn::LoadU(ByteTag(), column + first + i));
        hn::StoreMaskBits(ByteTag(), hn::MaskFromVec(answers), reinterpret_cast<std::uint8_t*>(&bits));
        sent |= bits << i;
      }
      sent &= members;
      *left = {first, members - sent};
      *right = {first, sent};
      left += sent != members;
      right += sent != 0;
      count += std::popcount(sent);
    }
    lefts.bands.resize(left - lefts.bands.data());
    rights.bands.resize(right - rights.bands.data());
    lefts.count -= count;
    rights.count = count;
  });
}

std::size_t list_members(std::span<const Band>& bands, Listed& rows) {
  static constexpr auto places_of_bits = [] {
    std::array<std::array<std::int32_t, 8>, 256> table{};
    for (std::size_t bits = 0; bits < table.size(); ++bits)
      for (std::int32_t bit = 0, place = 0; bit < 8; ++bit)
        if (bits >> bit & 1) table[bits][place++] = bit;
    return table;
  }();
  constexpr int few = 4;
  const hn::CappedTag<std::int32_t, 8> tag;
  const Band* band = bands.data();
  const Band* const end = band + bands.size();
  std::size_t count = 0;
  for (; band != end && count < stretch; ++band) {
    auto [first, members] = *band;
    auto* out = reinterpret_cast<std::int32_t*>(&rows[count]);
    count += std::popcount(members);
    if (std::popcount(members) <= few) {
#pragma GCC unroll 4
      for (int i = 0; i < few; ++i, members &= members - 1)
        out[i] = static_cast<std::int32_t>(first + std::countr_zero(members));
      continue;
    }
    auto start = hn::Set(tag, static_cast<std::int32_t>(first));
#pragma GCC unroll 8
    for (std::size_t byte = 0; byte < band_rows / 8; ++byte, members >>= 8, start += hn::Set(tag, 8)) {
      for (std::size_t i = 0; i < 8; i += hn::Lanes(tag))
        hn::StoreU(start + hn::LoadU(tag, &places_of_bits[members & UINT8_MAX][i]), tag, out + i);
      out += std::popcount(members & UINT8_MAX);
    }
  }
  bands = {band, end};
  return count;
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

// Each row's byte of `marks` becomes next(that byte, whether the cut sends the row right).
template <class Next>
HWY_INLINE void ask(const Cut cut, const std::uint8_t* bins, std::size_t count, std::uint8_t* marks, Next next) {
  with_cut(cut, [=](auto goes_right) HWY_ATTR {
    const ByteTag tag;
#pragma GCC unroll 4
    for (std::size_t i = 0; i < count; i += byte_lanes)
      hn::Store(next(hn::Load(tag, marks + i), goes_right(hn::LoadU(tag, bins + i))), tag, marks + i);
  });
}

void descend_by_fork(const BinTree& tree, BinsOfFeature bins, std::size_t first, std::size_t count, std::uint8_t* at) {
  for (std::size_t index = 0; index < tree.size(); ++index) {
    const Fork& fork = tree[index];
    if (fork.left == index) continue;
    const Bytes own = bytes(index);
    const Bytes to_left = bytes(fork.left - index);
    ask(fork.cut, bins[fork.cut.feature] + first, count, at,
        [=](Bytes here, Bytes right) HWY_ATTR { return here + hn::IfThenElseZero(here == own, to_left - right); });
  }
}

void descend_at_once(const Shortcut& shortcut, BinsOfFeature bins, std::size_t first, std::size_t count,
                     std::uint8_t* at) {
  for (const Cut& cut : shortcut.cuts)
    ask(cut, bins[cut.feature] + first, count, at, [](Bytes key, Bytes right) HWY_ATTR { return key + key - right; });
  for (std::size_t i = 0; i < count; i += byte_lanes) {
    const Bytes key = hn::Load(ByteTag(), at + i);
    const Bytes low = key & bytes(15);
    Bytes leaf = bytes(0);
#pragma GCC unroll 4
    for (std::size_t start = 0; start < Shortcut::keys; start += 16)
      leaf |= hn::IfThenElseZero(key - low == bytes(start), look_up(&shortcut.leaf_of_key[start], low));
    hn::Store(leaf, ByteTag(), at + i);
  }
}

// Where a byte can name a fork, it is quicker to put each cut to all the rows, a vector at a time.
void descend(const BinTree& tree, const Shortcut* shortcut, BinsOfFeature bins, std::size_t first, std::size_t count,
             Leaves& leaves) {
  if (tree.size() > 256 || count < block || byte_lanes == 1) return descend_by_row(tree, bins, first, count, leaves);
  alignas(64) std::array<std::uint8_t, stretch> at{};
  if (shortcut != nullptr)
    descend_at_once(*shortcut, bins, first, count, at.data());
  else
    descend_by_fork(tree, bins, first, count, at.data());
  const hn::RebindToUnsigned<IntTag> wide;
  const hn::Rebind<std::uint8_t, IntTag> narrow;
  for (std::size_t i = 0; i < count; i += lanes)
    hn::StoreU(hn::PromoteTo(wide, hn::LoadU(narrow, &at[i])), wide, &leaves[i]);
}

}  // namespace
}  // namespace skewbench::trees::gradient::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
