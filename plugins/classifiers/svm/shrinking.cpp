// The labels come in no order, so the loops over rows use tables where a branch would be mispredicted on every other.
#include "shrinking.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace skewbench::svm {
namespace {

constexpr std::size_t most_free = 1536;
constexpr std::size_t most_newcomers = most_free / 4;  // from each of the two bounds
static_assert(most_free + 2 * most_newcomers + 3 <= most_active && most_active <= numerics::most_smo_variables);

// The rows that have no weight, those at either bound, and those that can both rise and fall.
enum Kind : std::uint8_t { fixed, rising, falling, free, kinds };

// Sorts the rows into bins by kind and gradient, and says what share of each bin is taken. The bins span the gap and a
// little more. A row in the first or the last is too far from moving to be taken.
class Bins {
 public:
  Bins(std::span<const numerics::Variable> variables, std::span<const double> gradient, const Standing& standing)
      : low_(standing.lowest - slack * standing.gap()),
        high_(standing.highest + slack * standing.gap()),
        scale_((last + 0.5) / (high_ - low_)),
        keys_(variables.size()) {
    for (std::size_t i = 0; i < keys_.size(); ++i) {
      const int kind = (variables[i].can_rise() ? rising : fixed) | (variables[i].can_fall() ? falling : fixed);
      keys_[i] = kind * bins + bin_of(gradient[i]);
    }
    for (const std::uint16_t key : keys_) ++sizes_[key];
  }

  // Takes `count` rows of this kind: an even sample of those whose gradient is beyond `bar`, or if they are too few,
  // the furthest. `direction` is 1 for high gradients and -1 for low ones. Returns whether there was room for all.
  bool take(Kind kind, int direction, std::size_t count, double bar) {
    const auto key = [&](int place) { return kind * bins + (direction > 0 ? last - place : place); };
    const int beyond = direction > 0 ? last - bin_of(bar) : bin_of(bar);
    // The first group has all the bins beyond the bar, and each later one a single bin.
    for (int begin = 0, end = beyond; end <= last; begin = end++) {
      std::size_t size = 0;
      for (int place = begin; place < end; ++place) size += sizes_[key(place)];
      const std::size_t share = size > count ? whole * count / size : whole;
      for (int place = begin; place < end; ++place) shares_[key(place)] = std::min(whole, shares_[key(place)] + share);
      if (size > count) return false;
      count -= size;
    }
    return true;
  }

  void take_row(std::size_t row) {
    keys_[row] = spare_key;
    shares_[spare_key] = whole;
  }

  // Systematic sampling, from a start that moves on by the golden ratio in each round.
  std::vector<std::uint32_t> draw(std::size_t round) const {
    std::vector<std::uint32_t> rows;
    rows.reserve(most_active);
    std::size_t due = round * (whole * 618 / 1000) % whole;
    for (std::uint32_t row = 0; row < keys_.size(); ++row) {
      due += shares_[keys_[row]];
      if (due < whole) continue;
      due -= whole;
      rows.push_back(row);
    }
    return rows;
  }

 private:
  static constexpr int bins = 256;
  static constexpr int last = bins - 1;
  static constexpr int spare_key = kinds * bins;
  static constexpr double slack = 0.05;
  static constexpr std::size_t whole = std::size_t{1} << 30;  // the share that takes every row

  int bin_of(double gradient) const {
    return static_cast<int>((std::min(std::max(gradient, low_), high_) - low_) * scale_);
  }

  double low_;
  double high_;
  double scale_;
  std::vector<std::uint16_t> keys_;
  std::array<std::uint32_t, spare_key> sizes_{};
  std::array<std::size_t, spare_key + 1> shares_{};
};

}  // namespace

template <class Real>
Standing assess(std::span<const numerics::Variable> variables, std::span<const Real> gradient) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  Standing standing{-infinity, infinity};
  constexpr double barrier[] = {infinity, 0};
  double free_total = 0;
  for (std::size_t i = 0; i < variables.size(); ++i) {
    const int rises = variables[i].can_rise();
    const int falls = variables[i].can_fall();
    if (gradient[i] - barrier[rises] > standing.highest) {
      standing.highest = gradient[i];
      standing.highest_row = i;
    }
    if (gradient[i] + barrier[falls] < standing.lowest) {
      standing.lowest = gradient[i];
      standing.lowest_row = i;
    }
    standing.free += rises & falls;
    free_total += gradient[i] * (rises & falls);
  }
  if (standing.free > 0)
    standing.bias = free_total / static_cast<double>(standing.free);
  else if (std::isfinite(standing.gap()))
    standing.bias = (standing.highest + standing.lowest) / 2;
  else  // one class has no rows, or no weight
    standing.bias = std::isfinite(standing.highest) ? 1 : -1;
  return standing;
}

template Standing assess(std::span<const numerics::Variable>, std::span<const float>);
template Standing assess(std::span<const numerics::Variable>, std::span<const double>);

Active shrink(std::span<const numerics::Variable> variables, std::span<const double> gradient, const Standing& standing,
              std::size_t round) {
  // A round costs the square of its own rows, and a pass over all rows for each free one. This balances the two.
  const auto balanced = static_cast<std::size_t>(2 * std::sqrt(variables.size()));
  const std::size_t newcomers = std::min(std::max(balanced, standing.free / 4), most_newcomers);
  // While few rows are free the decision function is smooth, so its worst violators are neighbours, and moving one of
  // them satisfies the rest. An even sample of the violators does several times more in a round. The sample narrows to
  // the worst ones as more rows come free.
  const double height = std::min(static_cast<double>(standing.free) / 1024, 1.0);

  Bins bins(variables, gradient, standing);
  const bool all_rising = bins.take(rising, 1, newcomers, std::lerp(standing.bias, standing.highest, height));
  const bool all_falling = bins.take(falling, -1, newcomers, std::lerp(standing.bias, standing.lowest, height));
  const bool all_free = standing.free <= most_free;
  bins.take(free, 1, all_free ? most_free : most_free / 2, standing.highest);
  if (!all_free) bins.take(free, -1, most_free / 2, standing.lowest);
  bins.take_row(standing.highest_row);
  bins.take_row(standing.lowest_row);
  return {bins.draw(round), all_rising && all_falling && all_free};
}

}  // namespace skewbench::svm
