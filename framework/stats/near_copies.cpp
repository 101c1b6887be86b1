// Column A tells column B if rows that are neighbours by A are also close in B. The measure is the share by which that
// order shortens the steps in B, against a random order. For numbers it is Chatterjee's rank correlation (JASA 116,
// 2021). Unlike an association of levels, it does not grow with their number.
#include "stats/near_copies.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace skewbench::stats {
namespace {

constexpr double near_copy = 0.5;  // each tells this much of the other

using RowOrder = std::vector<std::uint32_t>;

class RankedColumn {
 public:
  RankedColumn(const SampledColumn& column, const RowOrder& shuffled)
      : categorical_(column.categorical), order_(shuffled), ranks_(shuffled.size()) {
    const auto value = [&](std::uint32_t row) {
      return std::isnan(column.values[row]) ? -std::numeric_limits<double>::infinity() : column.values[row];
    };
    std::ranges::stable_sort(order_, {}, value);
    for (std::uint32_t place = 1; place < order_.size(); ++place) {
      const std::uint32_t before = order_[place - 1];
      const std::uint32_t row = order_[place];
      ranks_[row] = value(row) == value(before) ? ranks_[before] : static_cast<std::int32_t>(place);
    }
    random_steps_ = steps(shuffled);
  }

  double told_by(const RankedColumn& other) const {
    return random_steps_ > 0 ? 1 - steps(other.order_) / random_steps_ : 0;
  }

 private:
  // Around a ring, so that no row is at an end.
  double steps(const RowOrder& order) const {
    std::int64_t total = 0;
    std::int32_t last = ranks_[order.back()];
    for (const std::uint32_t row : order) {
      const std::int32_t step = std::abs(ranks_[row] - last);
      total += categorical_ ? std::min(step, 1) : step;
      last = ranks_[row];
    }
    return static_cast<double>(total);
  }

  bool categorical_;
  RowOrder order_;  // by value, and at random among equal ones
  std::vector<std::int32_t> ranks_;
  double random_steps_ = 0;
};

}  // namespace

std::vector<std::vector<std::size_t>> group_near_copies(const std::vector<SampledColumn>& columns,
                                                        core::Random random) {
  RowOrder shuffled(columns.front().values.size());
  std::iota(shuffled.begin(), shuffled.end(), 0);
  random.shuffle(shuffled);
  std::vector<RankedColumn> ranked;
  ranked.reserve(columns.size());
  for (const SampledColumn& column : columns) ranked.emplace_back(column, shuffled);

  // A column must be near a group as a whole, or a chain of neighbours would join columns that have nothing in common.
  std::vector<std::vector<std::size_t>> groups;
  for (std::size_t k = 0; k < columns.size(); ++k) {
    const auto near = std::ranges::find_if(groups, [&](const std::vector<std::size_t>& group) {
      double total = 0;
      for (const std::size_t member : group)
        total += std::min(ranked[k].told_by(ranked[member]), ranked[member].told_by(ranked[k]));
      return total >= near_copy * static_cast<double>(group.size());
    });
    if (near == groups.end())
      groups.push_back({k});
    else
      near->push_back(k);
  }
  return groups;
}

}  // namespace skewbench::stats
