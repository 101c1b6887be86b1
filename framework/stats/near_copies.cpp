// Column A tells column B if rows that are neighbours by A are also close in B. The measure is the share by which that
// order shortens the steps in B, against a random order. For numbers it is Chatterjee's rank correlation (JASA 116,
// 2021). Unlike an association of levels, it does not grow with their number.
#include "stats/near_copies.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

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
    for (const std::uint32_t place : shuffled)
      neighbours_.emplace_back(order_[place > 0 ? place - 1 : order_.size() - 1], order_[place]);
  }

  double told_by(const RankedColumn& other) const {
    return random_steps_ > 0 ? 1 - steps(other.order_) / random_steps_ : 0;
  }

  // False once a few steps, taken at random places, are far too long. Most pairs of a wide table end here.
  bool may_be_told_by(const RankedColumn& other) const {
    const std::size_t count = other.neighbours_.size();
    const auto rows = static_cast<double>(count);
    const double longest = categorical_ ? 1 : rows;
    const double allowed_step = (1 - near_copy) * random_steps_ / rows;
    std::int64_t steps_so_far = 0;
    for (std::size_t taken = 0; taken < count && random_steps_ > 0;) {
      for (const std::size_t end = std::min(taken + 32, count); taken < end; ++taken)
        steps_so_far += step(other.neighbours_[taken].first, other.neighbours_[taken].second);
      const auto total = static_cast<double>(steps_so_far);
      // By Chernoff's bound, a near copy exceeds this less than once in 3,000 times.
      const double allowed = allowed_step * static_cast<double>(taken);
      if (std::pow(std::max(total - allowed, 0.0), 2) > 8 * longest * (total + allowed)) return false;
    }
    return random_steps_ > 0;
  }

 private:
  std::int32_t step(std::uint32_t from, std::uint32_t to) const {
    const std::int32_t length = std::abs(ranks_[to] - ranks_[from]);
    return categorical_ ? std::min(length, 1) : length;
  }

  // Around a ring, so that no row is at an end.
  double steps(const RowOrder& order) const {
    std::int64_t total = 0;
    std::uint32_t last = order.back();
    for (const std::uint32_t row : order) total += step(std::exchange(last, row), row);
    return static_cast<double>(total);
  }

  bool categorical_;
  RowOrder order_;  // by value, and at random among equal ones
  std::vector<std::int32_t> ranks_;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> neighbours_;  // the steps of order_, shuffled
  double random_steps_ = 0;
};

}  // namespace

std::vector<std::vector<std::size_t>> group_near_copies(const std::vector<SampledColumn>& columns, core::Random random,
                                                        const std::function<void(double)>& show_progress) {
  RowOrder shuffled(columns.front().values.size());
  std::iota(shuffled.begin(), shuffled.end(), 0);
  random.shuffle(shuffled);
  std::vector<RankedColumn> ranked;
  ranked.reserve(columns.size());
  for (const SampledColumn& column : columns) ranked.emplace_back(column, shuffled);

  // A column must be near a group as a whole, or a chain of neighbours would join columns that have nothing in common.
  std::vector<std::vector<std::size_t>> groups;
  for (std::size_t k = 0; k < columns.size(); ++k) {
    show_progress(std::pow(static_cast<double>(k) / static_cast<double>(columns.size()), 2));
    const auto near = std::ranges::find_if(groups, [&](const std::vector<std::size_t>& group) {
      const auto may_tell = [&](std::size_t member) { return ranked[k].may_be_told_by(ranked[member]); };
      if (std::ranges::none_of(group, may_tell)) return false;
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
