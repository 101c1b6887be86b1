#include "table.hpp"

#include <algorithm>
#include <cmath>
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
        values_(rows.size()),
        chosen_(rows.size()),
        left_out_(rows.classes()),
        sorter_(values_),
        below_(rows.size() + 1),
        class_of_(rows.size()) {}

  // Returns the number of bins.
  std::size_t fill(std::size_t column, Key* keys) {
    sorter_.sort_rows(read(column));
    rank();
    find_runs();
    if (starts_.size() - 1 > most_bins) join_by_quantile();

    // A rank's key is the first of its bin, or else follows the one before.
    std::vector<std::uint32_t>& key_of_rank = below_;
    std::fill_n(key_of_rank.begin(), distinct_, 0);
    for (std::uint32_t bin = 1; bin + 1 < starts_.size(); ++bin) key_of_rank[starts_[bin]] = bin << rank_bits;
    for (std::uint32_t rank = 1, key = 0; rank < distinct_; ++rank)
      key_of_rank[rank] = key = std::max(key + 1, key_of_rank[rank]);
    const auto common_key = static_cast<Key>(key_of_rank[common_rank_]);
#pragma GCC unroll 8
    for (std::size_t row = 0; row < rows_.size(); ++row) keys[row] = common_key;
    const std::span sorted = sorter_.sorted();
    for (std::size_t i = 0; i < sorted.size(); ++i) keys[sorted[i].row] = static_cast<Key>(key_of_rank[ranks()[i]]);
    return starts_.size() - 1;
  }

 private:
  static constexpr std::uint16_t mixed = UINT16_MAX;

  // Returns the rows to sort. Often one value fills most of a column, as 0 does an indicator. Of the rows that have it,
  // one stands for all of its class. Three rows vote on that value, and a wrong guess costs only time.
  std::span<const std::uint32_t> read(std::size_t column) {
    const RowList all = rows_.values;
    const auto quartile = [&](std::size_t which) { return all[all.size() * which / 4][column]; };
    const double common = common_ = quartile(1) == quartile(3) ? quartile(1) : quartile(2);
    std::size_t count = 0;
    for (std::size_t label = 0; label < rows_.classes(); ++label) {
      const std::size_t before = count;
      for (std::size_t row = rows_.edges[label], end = rows_.edges[label + 1]; row < end; ++row) {
        const double value = values_[row] = all[row][column];
        chosen_[count] = static_cast<std::uint32_t>(row);
        count += std::islessgreater(value, common);
      }
      if (count - before < rows_.size_of(label))
        chosen_[count++] =
            std::find(&values_[rows_.edges[label]], values_.data() + values_.size(), common) - values_.data();
      left_out_[label] = rows_.size_of(label) - (count - before);
    }
    return {chosen_.data(), count};
  }

  // Of each sorted row. They take the place of the chosen rows.
  std::uint32_t* ranks() { return chosen_.data(); }

  // Counts the sorted rows below each distinct value, and finds the class that has it.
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
      ranks()[i] = rank;
      class_of_[rank] = sole = label | mixed * (!is_new & (sole != label));
      below_[rank + 1] = i + 1;
    }
    distinct_ = rank + 1;
    common_rank_ = ranks()[std::ranges::lower_bound(ascending, common_) - ascending.begin()];
  }

  void find_runs() {
    starts_.resize(distinct_ + 1);
    std::size_t runs = 1;
    for (std::uint32_t rank = 1; rank < distinct_; ++rank) {
      starts_[runs] = rank;
      const int class_changes = class_of_[rank] != class_of_[rank - 1];  // an int, so that nothing below branches
      runs += class_changes | !join_runs_ | (class_of_[rank] == mixed) | (rank % longest_run == 0);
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
      if (starts_[run] <= common_rank_ && common_rank_ < starts_[run + 1])
        std::ranges::transform(passed, left_out_, passed.begin(), std::plus());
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
  std::vector<std::uint32_t> chosen_;
  std::vector<std::uint32_t> left_out_;  // of each class: its rows with the common value that are not sorted
  Sorter sorter_;
  double common_ = 0;
  std::uint32_t common_rank_ = 0;
  std::size_t distinct_ = 0;
  std::vector<std::uint32_t> below_;     // the sorted rows below each rank, and then all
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
