#include "sheet.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>
#include <utility>

namespace skewbench::trees::gradient {
namespace {

constexpr std::size_t word_bytes = sizeof(std::uint64_t);

// Between two slots' sums. At a power of two they would compete for the same places in the cache.
constexpr std::size_t slot_distance = most_bins + 24;

// The cache holds the sums of so many slots, which are therefore counted together.
constexpr std::size_t most_at_once = 12;

// A row is fetched so long before it is counted.
constexpr std::size_t rows_ahead = 16;

// Adds each row's derivatives to the sums of its codes in `Width` slots. The list goes on for rows_ahead after its end.
template <std::size_t Width>
void count_slots(std::span<const std::uint32_t> rows, const std::uint8_t* codes, std::size_t stride, const Sums* of_row,
                 Sums* sums) {
  for (const std::uint32_t& row : rows) {
    const std::size_t later = (&row)[rows_ahead];
    __builtin_prefetch(codes + later * stride);
    __builtin_prefetch(of_row + later);
    std::array<std::uint64_t, (Width + word_bytes - 1) / word_bytes> words;
    std::memcpy(words.data(), codes + row * stride, sizeof words);
    const Sums derivatives = of_row[row];
#pragma GCC unroll 12
    for (std::size_t j = 0; j < Width; ++j)
      sums[j * slot_distance + (words[j / word_bytes] >> j % word_bytes * 8 & UINT8_MAX)] += derivatives;
  }
}

// The first counts one slot.
constexpr auto counters = []<std::size_t... Less>(std::index_sequence<Less...>) {
  return std::array{&count_slots<Less + 1>...};
}(std::make_index_sequence<most_at_once>());

}  // namespace

// A run of codes ends at `end`, and at each `stride` after it.
void Sheet::Slot::coarsen(std::size_t count, std::size_t stride, std::size_t end, bool first_alone) {
  width = 0;
  for (std::size_t first = 0; first < count; ++width) {
    const std::size_t stop = first == 0 && first_alone ? 0 : std::min(end, count - 1);
    std::fill(&coarse[first], &coarse[stop] + 1, static_cast<std::uint8_t>(width));
    last[width] = static_cast<std::uint8_t>(stop);
    first = stop + 1;
    if (stop == end) end += stride;
  }
}

void Sheet::fill(const Binned& binned, std::span<const std::uint32_t> rows, double share, std::size_t most_cuts,
                 Draws& draws) {
  constexpr std::size_t absent = SIZE_MAX;
  std::vector<std::size_t> waiting(binned.bundles.size());
  std::iota(waiting.begin(), waiting.end(), 0);
  std::vector<std::size_t> slot_of(waiting.size(), absent);
  std::size_t slots = 0;
  for (std::size_t taken = 0; static_cast<double>(taken) < share * static_cast<double>(binned.columns.size());
       ++slots) {
    std::swap(waiting[slots], waiting[slots + draws.below(waiting.size() - slots)]);
    slot_of[waiting[slots]] = slots;
    taken += binned.bundles[waiting[slots]].columns;
  }

  slots_.resize(slots);
  entries_.clear();
  cuts_.clear();
  for (std::uint32_t feature = 0; feature < binned.columns.size(); ++feature) {
    const Binned::Column& column = binned.columns[feature];
    if (slot_of[column.bundle] == absent) continue;
    entries_.push_back({feature, &column, slot_of[column.bundle]});
    const Binned::Bundle& bundle = binned.bundles[column.bundle];
    Slot& slot = slots_[slot_of[column.bundle]];
    slot.codes = bundle.codes->data();
    const bool thinned = bundle.columns == 1 && column.order != Order::none;
    const std::size_t stride = thinned ? (bundle.width + most_cuts - 1) / most_cuts : 1;
    slot.coarsen(bundle.width, stride, draws.below(stride), column.order == Order::gap_first);
  }
  by_code_.resize(std::max(by_code_.size(), slots * slot_distance));
  copy_rows(rows);
}

void Sheet::copy_rows(std::span<const std::uint32_t> rows) {
  rows_ = rows;
  const std::size_t stride = slots_.size();
  codes_.resize(std::max(codes_.size(), rows.size() * stride + word_bytes));
  for (std::size_t start = 0; start < rows.size(); start += stretch) {
    const std::span some = rows.subspan(start, std::min(stretch, rows.size() - start));
    for (std::size_t j = 0; j < stride; ++j) {
      const std::uint8_t* coarse = slots_[j].coarse.data();
      const std::uint8_t* codes = slots_[j].codes;
      std::uint8_t* out = &codes_[start * stride + j];
#pragma GCC unroll 4
      for (std::size_t i = 0; i < some.size(); ++i) out[i * stride] = coarse[codes[some[i]]];
    }
  }
}

void Sheet::count_codes(const Places& rows, const Derivatives& derivatives) {
  const std::size_t slots = slots_.size();
  for (std::size_t j = 0; j < slots; ++j) std::fill_n(&by_code_[j * slot_distance], slots_[j].width, 0);
  const std::size_t passes = (slots + most_at_once - 1) / most_at_once;
  Listed listed;
  for (std::span<const Band> bands = rows.bands; !bands.empty();) {
    const std::size_t count = list_rows(bands, listed);
    std::fill_n(&listed[count], rows_ahead, 0);
    for (std::size_t pass = 0, first = 0; pass < passes; ++pass) {
      const std::size_t width = (slots + pass) / passes;
      counters[width - 1]({listed.data(), count}, &codes_[first], slots, derivatives.of_row.data(),
                          &by_code_[first * slot_distance]);
      first += width;
    }
  }
}

// By the sheet's codes for a column on its own, and otherwise by bin. They last until the next call.
std::span<const Sums> Sheet::sums_of(const Entry& entry) {
  const Slot& slot = slots_[entry.slot];
  const Sums* by_code = &by_code_[entry.slot * slot_distance];
  if (entry.column->bin_of_code.empty()) return {by_code, slot.width};
  std::fill_n(by_bin_.begin(), entry.column->width, 0);
  for (const std::uint8_t bin : entry.column->bin_of_code) by_bin_[bin] += *by_code++;
  return {by_bin_.data(), entry.column->width};
}

void Sheet::list_cuts(const Entry& entry, const Derivatives& derivatives) {
  const std::span sums = sums_of(entry);
  if (entry.column->order != Order::none) {
    const auto add = [&](std::size_t first, std::uint16_t also_right) {
      for (std::size_t i = first; i + 1 < sums.size() + first; ++i) {
        const bool alone = entry.column->bin_of_code.empty();
        cuts_.push_back({entry.feature, also_right, alone ? slots_[entry.slot].last[i] : static_cast<std::uint8_t>(i)});
      }
    };
    add(0, 0);
    if (entry.column->order == Order::gap_first) add(1, 1);
    return;
  }
  list_sets(entry, sums.first(std::min(sums.size(), named_bins)), derivatives);
}

// Each level alone, and the runs from either end of their order by step, among which is the best set (Fisher 1958).
void Sheet::list_sets(const Entry& entry, std::span<const Sums> of_level, const Derivatives& derivatives) {
  const std::size_t levels = of_level.size();
  const auto add = [&](unsigned set) { cuts_.push_back({entry.feature, static_cast<std::uint16_t>(set)}); };
  for (std::size_t level = levels == 2 ? 1 : 0; level < levels; ++level) add(1U << level);

  std::vector<std::pair<double, std::size_t>> order(levels);
  for (std::size_t level = 0; level < levels; ++level)
    order[level] = {
        derivatives.first(of_level[level]) / (derivatives.second(of_level[level]) + derivatives.second_unit), level};
  std::ranges::sort(order);
  for (const bool rising : {true, false}) {
    unsigned set = 0;
    for (std::size_t i = 0; i < levels / 2; ++i) {
      set |= 1U << order[rising ? i : levels - 1 - i].second;
      if (i > 0) add(set);
    }
  }
}

void Sheet::sum_cuts(Histogram& histogram) {
  histogram.resize(padded(cuts_.size()));
  std::fill(histogram.begin() + std::ssize(cuts_), histogram.end(), 0);
  for (const Entry& entry : entries_) {
    const std::span sums = sums_of(entry);
    Sums* rights = histogram.data() + entry.first_cut;
    Sums right = 0;
    if (entry.column->order == Order::none) {
      // A set is a level, or the set before it and one level more, or starts a run with two.
      unsigned before = 0;
      for (const Cut& cut : std::span(cuts_).subspan(entry.first_cut, entry.cuts)) {
        if ((cut.also_right & before) != before) right = before = 0;
        for (unsigned more = cut.also_right & ~before; more != 0; more &= more - 1)
          right += sums[std::countr_zero(more)];
        before = cut.also_right;
        *rights++ = right;
      }
      continue;
    }
    const std::size_t thresholds = sums.size() - 1;
#pragma GCC unroll 4
    for (std::size_t i = thresholds; i > 0; --i) rights[i - 1] = right += sums[i];
    if (entry.column->order != Order::gap_first) continue;
    right = sums[0];
#pragma GCC unroll 4
    for (std::size_t i = thresholds; i > 0; --i) rights[thresholds + i - 1] = std::exchange(right, right + sums[i]);
  }
}

void Sheet::count_root(const Places& all, const Derivatives& derivatives, Histogram& histogram) {
  count_codes(all, derivatives);
  // Only a category's cuts change with the derivatives.
  const auto is_category = [](const Entry& entry) { return entry.column->order == Order::none; };
  if (cuts_.empty() || std::ranges::any_of(entries_, is_category)) {
    cuts_.clear();
    for (Entry& entry : entries_) {
      entry.first_cut = cuts_.size();
      list_cuts(entry, derivatives);
      entry.cuts = cuts_.size() - entry.first_cut;
    }
  }
  sum_cuts(histogram);
}

void Sheet::count(const Places& rows, const Derivatives& derivatives, Histogram& histogram) {
  count_codes(rows, derivatives);
  sum_cuts(histogram);
}

Places Sheet::all_rows() const {
  Places all{std::vector<Band>((rows_.size() + band_rows - 1) / band_rows), rows_.size()};
  for (std::size_t i = 0; i < all.bands.size(); ++i) all.bands[i] = {i * band_rows, UINT64_MAX};
  if (!all.bands.empty()) all.bands.back().members >>= all.bands.size() * band_rows - all.count;
  return all;
}

const std::uint8_t* Sheet::bins_of(Entry& entry) const {
  const Bins& of_table = *entry.column->bins;
  if (of_table.size() == rows_.size() + spare_bins) return of_table.data();
  if (entry.bins.empty()) {
    entry.bins.resize(rows_.size() + spare_bins);
    std::ranges::transform(rows_, entry.bins.begin(), [bins = of_table.data()](std::size_t row) { return bins[row]; });
  }
  return entry.bins.data();
}

Places Sheet::part(Places& rows, const Cut& cut) {
  Places rights;
  part_rows(bins_of(*std::ranges::lower_bound(entries_, cut.feature, {}, &Entry::feature)), cut, rows, rights);
  return rights;
}

}  // namespace skewbench::trees::gradient
