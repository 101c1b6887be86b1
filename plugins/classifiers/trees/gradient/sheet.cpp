#include "sheet.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

namespace skewbench::trees::gradient {
namespace {

constexpr std::size_t word_bytes = sizeof(std::uint64_t);

// Calls work(width) with the width, from 1 to 8, as a constant, so that its loop unrolls.
template <std::size_t Width = word_bytes, class Work>
void with_width(std::size_t width, Work work) {
  if (width >= Width) return work(std::integral_constant<std::size_t, Width>());
  if constexpr (Width > 1) with_width<Width - 1>(width, work);
}

}  // namespace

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
    slot.width = 0;
    const bool thinned = bundle.columns == 1 && column.order != Order::none;
    const std::size_t stride = thinned ? (bundle.width + most_cuts - 1) / most_cuts : 1;
    for (std::size_t code = 0, end = draws.below(stride); code < bundle.width; ++code) {
      slot.coarse[code] = static_cast<std::uint8_t>(slot.width);
      slot.last[slot.width] = static_cast<std::uint8_t>(code);
      slot.width += code == end || code + 1 == bundle.width || (code == 0 && column.order == Order::gap_first);
      if (code == end) end += stride;
    }
  }
  std::size_t codes = 0;
  for (Slot& slot : slots_) slot.start = std::exchange(codes, codes + slot.width);
  by_code_.resize(codes);
  copy_rows(rows);
}

void Sheet::copy_rows(std::span<const std::uint32_t> rows) {
  rows_ = rows;
  words_a_row_ = (slots_.size() + word_bytes - 1) / word_bytes;
  words_.resize(std::max(words_.size(), rows.size() * words_a_row_));
  for (std::size_t start = 0; start < rows.size(); start += stretch) {
    const std::span some = rows.subspan(start, std::min(stretch, rows.size() - start));
    for (std::size_t word = 0; word < words_a_row_; ++word) {
      with_width(slots_.size() - word * word_bytes, [&](auto width) {
        const Slot* slots = &slots_[word * word_bytes];
        std::array<const std::uint8_t*, width> codes;
        for (std::size_t j = 0; j < width; ++j) codes[j] = slots[j].codes;
        const std::size_t stride = words_a_row_;
        std::uint64_t* out = &words_[start * stride + word];
        for (const std::uint32_t row : some) {
          std::uint64_t bytes = 0;
#pragma GCC unroll 8
          for (std::size_t j = 0; j < width.value; ++j) bytes |= std::uint64_t{slots[j].coarse[codes[j][row]]} << 8 * j;
          *out = bytes;
          out += stride;
        }
      });
    }
  }
}

void Sheet::count_codes(Places rows, const Derivatives& derivatives) {
  std::ranges::fill(by_code_, 0);
  for (std::size_t start = 0; start < rows.size(); start += stretch) {
    const std::span some = rows.subspan(start, std::min(stretch, rows.size() - start));
    for (std::size_t word = 0; word < words_a_row_; ++word) {
      with_width(slots_.size() - word * word_bytes, [&](auto width) {
        std::array<Sums*, width> sums;
        for (std::size_t j = 0; j < width; ++j) sums[j] = &by_code_[slots_[word * word_bytes + j].start];
        const std::size_t stride = words_a_row_;
        const std::uint64_t* words = &words_[word];
        const Sums* of_row = derivatives.of_row.data();
        for (const std::uint32_t row : some) {
          const std::uint64_t bytes = words[row * stride];
          const Sums derivative = of_row[row];
#pragma GCC unroll 8
          for (std::size_t j = 0; j < width.value; ++j) sums[j][bytes >> 8 * j & UINT8_MAX] += derivative;
        }
      });
    }
  }
}

// By the sheet's codes for a column on its own, and otherwise by bin. They last until the next call.
std::span<const Sums> Sheet::sums_of(const Entry& entry) {
  const Slot& slot = slots_[entry.slot];
  const Sums* by_code = &by_code_[slot.start];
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

void Sheet::count_root(Places all, const Derivatives& derivatives, Histogram& histogram) {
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

void Sheet::count(Places rows, const Derivatives& derivatives, Histogram& histogram) {
  count_codes(rows, derivatives);
  sum_cuts(histogram);
}

std::size_t Sheet::part(Places rows, const Cut& cut, std::uint32_t* out) const {
  const Binned::Column& column = *std::ranges::lower_bound(entries_, cut.feature, {}, &Entry::feature)->column;
  std::array<std::uint8_t, most_bins> goes_left;
  std::fill(std::fill_n(goes_left.begin(), cut.last_left + 1, 1), goes_left.end(), 0);
  for (unsigned set = cut.also_right; set != 0; set &= set - 1) goes_left[std::countr_zero(set)] = 0;

  // One column of a large table stays in the cache, where the sheet does not.
  const std::uint8_t* bins = column.bins->data();
  const std::uint32_t* row_at = rows_.data();
  std::size_t lefts = 0;
  std::uint32_t* back = out + rows.size();
#pragma GCC unroll 4
  for (const std::uint32_t row : rows) {
    out[lefts] = (--back)[lefts] = row;
    lefts += goes_left[bins[row_at[row]]];
  }
  return lefts;
}

}  // namespace skewbench::trees::gradient
