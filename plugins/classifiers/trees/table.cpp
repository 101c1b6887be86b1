#include "table.hpp"

#include <algorithm>
#include <numeric>
#include <skewbench/sdk/threads.hpp>
#include <span>
#include <stdexcept>
#include <utility>

#include "sorter.hpp"

namespace skewbench::trees {
namespace {

// Within these, a rank fits its bits, and so do the learner's sums of weights and its numbers for cuts.
constexpr std::size_t most_rows = std::size_t{1} << 28;
constexpr std::size_t most_columns = std::size_t{1} << 21;
constexpr std::uint32_t longest_run = 1U << rank_bits;

// Makes the keys of one column after another, in the same memory.
class Binner {
 public:
  Binner(const Rows& rows, bool join_runs)
      : rows_(rows),
        join_runs_(join_runs),
        sorter_(rows.values),
        rank_of_(rows.size()),
        below_(rows.size() + 1),
        class_of_(rows.size()) {}

  // Returns the number of bins.
  std::size_t fill(std::size_t column, Key* keys) {
    sorter_.sort_by(column);
    if (sorter_.ascending().front() == sorter_.ascending().back()) {
      std::fill_n(keys, rows_.size(), 0);
      return 1;
    }
    rank();
    find_runs();
    if (starts_.size() - 1 > most_bins) join_by_quantile();

    // A rank's key is the first of its bin, or else follows the one before.
    std::vector<std::uint32_t>& key_of_rank = below_;
    std::fill_n(key_of_rank.begin(), distinct_, 0);
    for (std::uint32_t bin = 1; bin + 1 < starts_.size(); ++bin) key_of_rank[starts_[bin]] = bin << rank_bits;
    for (std::uint32_t rank = 1, key = 0; rank < distinct_; ++rank)
      key_of_rank[rank] = key = std::max(key + 1, key_of_rank[rank]);
    std::ranges::transform(rank_of_, keys, [&](std::uint32_t rank) { return static_cast<Key>(key_of_rank[rank]); });
    return starts_.size() - 1;
  }

 private:
  static constexpr std::uint16_t mixed = UINT16_MAX;

  // Counts the rows below each distinct value, and finds the class that has it.
  void rank() {
    const std::span ascending = sorter_.ascending();
    const std::span sorted = sorter_.sorted();
    std::size_t rank = 0;
    double previous = ascending[0];
    std::uint16_t sole = rows_.labels[sorted[0].row];
    for (std::uint32_t i = 0; i < sorted.size(); ++i) {
      const bool is_new = ascending[i] > previous;
      const std::uint16_t label = rows_.labels[sorted[i].row];
      rank += is_new;
      previous = ascending[i];
      rank_of_[sorted[i].row] = rank;
      class_of_[rank] = sole = label | mixed * (!is_new & (sole != label));
      below_[rank + 1] = i + 1;
    }
    distinct_ = rank + 1;
  }

  void find_runs() {
    starts_.resize(distinct_ + 1);
    std::size_t runs = 1;
    for (std::uint32_t rank = 1; rank < distinct_; ++rank) {
      starts_[runs] = rank;
      runs += !join_runs_ | (class_of_[rank] != class_of_[rank - 1]) | (class_of_[rank] == mixed) |
              (rank % longest_run == 0);
    }
    starts_.resize(runs);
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
      for (; i < below_[starts_[run + 1]]; ++i) ++passed[rows_.labels[sorter_.sorted()[i].row]];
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
  Sorter sorter_;
  std::vector<std::uint32_t> rank_of_;  // each row
  std::size_t distinct_ = 0;
  std::vector<std::uint32_t> below_;     // the rows below each rank, and then all
  std::vector<std::uint16_t> class_of_;  // of each rank, or `mixed`
  std::vector<std::uint32_t> starts_;    // each bin's first rank, and then the number of ranks
};

}  // namespace

Table::Table(const Rows& rows, bool join_runs, std::size_t threads) : rows_(rows.size()), bins_(rows.columns) {
  if (rows.size() > most_rows || rows.columns > most_columns)
    throw std::runtime_error("trees take at most 268 million rows and 2 million columns. Use a part of the table.");
  const std::size_t cells = rows.size() * rows.columns;
  static_assert(sizeof(Key) == sizeof(float));
  keys_ = reinterpret_cast<Key*>(memory_.reserve(cells).data());
  const std::size_t workers = std::min({threads, rows.columns, 1 + cells / 50'000});
  parallel_for(workers, [&](std::size_t worker) {
    Binner binner(rows, join_runs);
    for (std::size_t column = worker; column < rows.columns; column += workers)
      bins_[column] = binner.fill(column, &keys_[column * rows.size()]);
  });
}

}  // namespace skewbench::trees
