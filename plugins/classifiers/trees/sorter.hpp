// Sorts rows by their values, again and again in the same memory.
//
// A radix sort puts the values into equal steps between the least and the greatest. There are many more steps than
// values, so few share one; those are then sorted in the same way, if they need it.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

namespace skewbench::trees {

class Sorter {
 public:
  struct Entry {
    std::uint32_t row;
    std::uint32_t step;
  };

  // `values` has one for each row, and may change between the sorts.
  explicit Sorter(std::span<const double> values)
      : values_(values), ascending_(values.size()), sorted_(values.size()), spare_(values.size()) {}

  // There is at least one.
  void sort_rows(std::span<const std::uint32_t> rows) {
    count_ = rows.size();
    for (std::size_t i = 0; i < rows.size(); ++i) {
      ascending_[i] = values_[rows[i]];
      sorted_[i].row = rows[i];
    }
    sort(std::span(sorted_).first(count_), std::span(ascending_).first(count_));
  }

  std::span<const double> ascending() const { return {ascending_.data(), count_}; }
  std::span<const Entry> sorted() const { return {sorted_.data(), count_}; }

 private:
  using Counts = std::array<std::uint32_t, 256>;

  static constexpr std::size_t few = 32;     // that are quicker to compare than to count
  static constexpr std::size_t many = 8192;  // that need a third byte of steps

  // `values` are those of the entries, before and after.
  void sort(std::span<Entry> entries, std::span<double> values) {
    const auto value_of = [all = values_.data()](Entry entry) { return all[entry.row]; };
    double least = values[0];
    double most = values[0];
    for (std::size_t i = 0, j = values.size() - 1; i < j; ++i, --j) {
      least = std::min(least, std::min(values[i], values[j]));
      most = std::max(most, std::max(values[i], values[j]));
    }
    least = std::min(least, values[values.size() / 2]);
    most = std::max(most, values[values.size() / 2]);
    if (least == most) return;

    const int bytes = entries.size() < many ? 2 : 3;
    const double scale = ((1 << 8 * bytes) - 1) / (most - least);
    if (entries.size() <= few || !std::isnormal(scale)) {
      std::ranges::sort(entries, {}, value_of);
      std::ranges::transform(entries, values.begin(), value_of);
      return;
    }
    std::array<Counts, 3> counts{};
    for (std::size_t i = 0; i < entries.size(); ++i) {
      const std::uint32_t step = entries[i].step = static_cast<std::int32_t>((values[i] - least) * scale);
      ++counts[0][step & 255];
      ++counts[1][step >> 8 & 255];
      if (bytes == 3) ++counts[2][step >> 16];
    }
    const std::span spare = std::span(spare_).first(entries.size());
    deal<0>(entries, counts[0], spare);
    deal<8>(spare, counts[1], entries);
    if (bytes == 3) {
      deal<16>(entries, counts[2], spare);
      std::ranges::copy(spare, entries.begin());
    }
    std::ranges::transform(entries, values.begin(), value_of);
    sort_within_steps(entries, values);
  }

  // Orders the entries by one byte of their steps, and keeps the order of equals. It works from both ends, since equal
  // bytes wait for each other's count.
  template <int Shift>
  static void deal(std::span<const Entry> from, const Counts& counts, std::span<Entry> to) {
    Counts fronts;
    Counts backs;
    for (std::uint32_t byte = 0, sum = 0; byte < counts.size(); ++byte) {
      fronts[byte] = sum;
      backs[byte] = sum += counts[byte];
    }
    const auto byte_of = [](Entry entry) { return entry.step >> Shift & 255; };
    for (std::size_t i = 0, j = from.size() - 1; i < j; ++i, --j) {
      const Entry front = from[i];
      const Entry back = from[j];
      to[fronts[byte_of(front)]++] = front;
      to[--backs[byte_of(back)]] = back;
    }
    if (const Entry middle = from[from.size() / 2]; from.size() % 2 == 1) to[fronts[byte_of(middle)]] = middle;
  }

  void sort_within_steps(std::span<Entry> entries, std::span<double> values) {
    for (std::size_t i = 1, done = 0; i < entries.size(); ++i) {
      if (values[i] >= values[i - 1]) continue;
      const std::uint32_t step = entries[i].step;
      std::size_t first = i - 1;
      while (first > done && entries[first - 1].step == step) --first;
      while (i + 1 < entries.size() && entries[i + 1].step == step) ++i;
      done = i + 1;
      sort(entries.subspan(first, done - first), values.subspan(first, done - first));
    }
  }

  std::span<const double> values_;
  std::size_t count_ = 0;
  std::vector<double> ascending_;
  std::vector<Entry> sorted_;
  std::vector<Entry> spare_;
};

}  // namespace skewbench::trees
