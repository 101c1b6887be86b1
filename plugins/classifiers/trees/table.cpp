#include "table.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <numeric>
#include <skewbench/sdk/threads.hpp>
#include <span>
#include <stdexcept>
#include <utility>

namespace skewbench::trees {
namespace {

// Within these, a rank fits its bits, and so do the learner's sums of weights and its numbers for cuts.
constexpr std::size_t most_rows = std::size_t{1} << 28;
constexpr std::size_t most_columns = std::size_t{1} << 21;
constexpr std::uint32_t longest_run = 1U << rank_bits;

// The value in single precision, as an integer of the same order.
std::uint32_t rough_order(double value) {
  constexpr double largest = std::numeric_limits<float>::max();
  const auto bits = std::bit_cast<std::int32_t>(static_cast<float>(std::clamp(value, -largest, largest)) + 0.0F);
  return static_cast<std::uint32_t>(bits ^ ((bits >> 31) | std::numeric_limits<std::int32_t>::min()));
}

// Makes the keys of one column after another, in the same memory.
class Binner {
 public:
  Binner(const Rows& rows, bool join_runs)
      : rows_(rows),
        join_runs_(join_runs),
        values_(rows.size()),
        ascending_(rows.size()),
        sorted_(rows.size()),
        spare_(rows.size()),
        below_(rows.size() + 1),
        class_of_(rows.size()) {}

  // Returns the number of bins.
  std::size_t fill(std::size_t column, Key* keys) {
    sort_roughly(column);
    sort_finely();
    rank();
    find_runs();
    if (starts_.size() - 1 > most_bins) join_by_quantile();

    for (std::uint32_t bin = 0; bin + 1 < starts_.size(); ++bin) {
      const std::size_t first = below_[starts_[bin]];
      auto key = static_cast<Key>(bin << rank_bits);
      keys[sorted_[first].row] = key;
      for (std::size_t i = first + 1; i < below_[starts_[bin + 1]]; ++i)
        keys[sorted_[i].row] = key += ascending_[i] > ascending_[i - 1];
    }
    return starts_.size() - 1;
  }

 private:
  struct Entry {
    std::uint32_t order;
    std::uint32_t row;
  };

  static constexpr std::uint16_t mixed = UINT16_MAX;

  // A radix sort, a byte at a time.
  void sort_roughly(std::size_t column) {
    std::array<std::array<std::uint32_t, 256>, 4> counts{};
    for (std::uint32_t row = 0; row < rows_.size(); ++row) {
      values_[row] = rows_.values[row][column];
      const std::uint32_t order = rough_order(values_[row]);
      sorted_[row] = {order, row};
#pragma GCC unroll 4
      for (int byte = 0; byte < 4; ++byte) ++counts[byte][order >> 8 * byte & 255];
    }
    for (int byte = 0; byte < 4; ++byte) {
      auto& next = counts[byte];
      if (next[sorted_[0].order >> 8 * byte & 255] == rows_.size()) continue;
      std::exclusive_scan(next.begin(), next.end(), next.begin(), 0U);
      for (const Entry entry : sorted_) spare_[next[entry.order >> 8 * byte & 255]++] = entry;
      sorted_.swap(spare_);
    }
  }

  // Lines the values up, and orders those that single precision did not tell apart.
  void sort_finely() {
    const auto value_of = [&](Entry entry) { return values_[entry.row]; };
    std::ranges::transform(sorted_, ascending_.begin(), value_of);
    for (std::size_t i = 1; i < sorted_.size(); ++i) {
      if (ascending_[i] >= ascending_[i - 1]) continue;
      const auto differs = [order = sorted_[i].order](Entry entry) { return entry.order != order; };
      const auto first = std::find_if(std::reverse_iterator(sorted_.begin() + i), sorted_.rend(), differs).base();
      const auto last = std::find_if(sorted_.begin() + i, sorted_.end(), differs);
      std::ranges::sort(first, last, {}, value_of);
      std::transform(first, last, ascending_.begin() + (first - sorted_.begin()), value_of);
    }
  }

  // Counts the rows below each distinct value, and finds the class that has it.
  void rank() {
    std::size_t rank = 0;
    double previous = ascending_[0];
    std::uint16_t sole = rows_.labels[sorted_[0].row];
    for (std::uint32_t i = 0; i < sorted_.size(); ++i) {
      const bool is_new = ascending_[i] > previous;
      const std::uint16_t label = rows_.labels[sorted_[i].row];
      rank += is_new;
      previous = ascending_[i];
      class_of_[rank] = sole = label | mixed * (!is_new & (sole != label));
      below_[rank + 1] = i + 1;
    }
    distinct_ = rank + 1;
  }

  void find_runs() {
    starts_.assign(1, 0);
    for (std::uint32_t rank = 1; rank < distinct_; ++rank) {
      const bool one_class = class_of_[rank] == class_of_[rank - 1] && class_of_[rank] != mixed;
      if (!join_runs_ || !one_class || rank - starts_.back() == longest_run) starts_.push_back(rank);
    }
    starts_.push_back(distinct_);
  }

  // A run goes by the quantile of its middle, so a heavy one keeps a bin to itself.
  void join_by_quantile() {
    const std::size_t classes = rows_.classes();
    std::vector<double> per_row(classes);
    for (std::size_t label = 0; label < classes; ++label)
      per_row[label] = most_bins / 2.0 / static_cast<double>(classes) / static_cast<double>(rows_.size_of(label));
    std::vector<std::uint32_t> passed(classes);
    double half_quantile = 0;
    std::size_t bins = 0;
    std::size_t previous = most_bins;
    for (std::size_t run = 0, i = 0; run + 1 < starts_.size(); ++run) {
      for (; i < below_[starts_[run + 1]]; ++i) ++passed[rows_.labels[sorted_[i].row]];
      const double before = half_quantile;
      half_quantile = std::inner_product(passed.begin(), passed.end(), per_row.begin(), 0.0);
      const auto quantile = static_cast<std::size_t>(before + half_quantile);
      if (std::exchange(previous, quantile) != quantile) starts_[bins++] = starts_[run];
    }
    starts_.resize(bins);
    starts_.push_back(distinct_);
  }

  const Rows& rows_;
  bool join_runs_;
  std::vector<double> values_;
  std::vector<double> ascending_;
  std::vector<Entry> sorted_;
  std::vector<Entry> spare_;
  std::size_t distinct_ = 0;
  std::vector<std::uint32_t> below_;     // the rows below each rank, and then all
  std::vector<std::uint16_t> class_of_;  // of each rank, or `mixed`
  std::vector<std::uint32_t> starts_;    // each bin's first rank, and then the number of ranks
};

}  // namespace

Table::Table(Rows rows, bool join_runs, std::size_t threads) : rows_(std::move(rows)), bins_(rows_.columns) {
  if (rows_.size() > most_rows || rows_.columns > most_columns)
    throw std::runtime_error("trees take at most 268 million rows and 2 million columns. Use a part of the table.");
  const std::size_t cells = rows_.size() * rows_.columns;
  static_assert(sizeof(Key) == sizeof(float));
  keys_ = reinterpret_cast<Key*>(memory_.reserve(cells).data());
  const std::size_t workers = std::min({threads, rows_.columns, 1 + cells / 50'000});
  parallel_for(workers, [&](std::size_t worker) {
    Binner binner(rows_, join_runs);
    for (std::size_t column = worker; column < rows_.columns; column += workers)
      bins_[column] = binner.fill(column, &keys_[column * rows_.size()]);
  });
}

}  // namespace skewbench::trees
