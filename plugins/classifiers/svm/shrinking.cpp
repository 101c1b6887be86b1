#include "shrinking.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <ranges>

namespace skewbench::svm {
namespace {

constexpr std::size_t most_free = 1536;
constexpr std::size_t fewest_newcomers = 160;  // from each of the two bounds
static_assert(most_free + 2 * (most_free / 4) <= most_active && most_active <= numerics::most_smo_variables);

// The labels come in no order, so a branch would be mispredicted on every other row. These two have none.
int both(bool one, bool other) { return static_cast<int>(one) & static_cast<int>(other); }

template <class Rows, class Test>
std::vector<std::uint32_t> select(const Rows& rows, Test test) {
  std::vector<std::uint32_t> passed(rows.size());
  std::size_t count = 0;
  for (const std::uint32_t row : rows) {
    passed[count] = row;
    count += test(row);
  }
  passed.resize(count);
  return passed;
}

// The rows that are free, or those at one of the bounds, and how hard each presses to move.
struct Pool {
  std::vector<std::uint32_t> rows;
  std::span<const double> gradient;
  double bias;
  double direction;  // 1 for rows that would rise, and -1 for those that would fall

  double urge(std::uint32_t row) const { return direction * (gradient[row] - bias); }

  // Puts the `count` most urgent of the rows from `first` on before the others.
  void partition(std::size_t first, std::size_t count) {
    std::nth_element(rows.begin() + first, rows.begin() + first + count, rows.end(),
                     [&](std::uint32_t a, std::uint32_t b) { return urge(a) != urge(b) ? urge(a) > urge(b) : a < b; });
  }
};

// While few rows are free the decision function is smooth, so its worst violators are neighbours, and moving one of
// them satisfies the rest. An even sample of the violators does several times more in a round. The sample narrows to
// the worst ones as more rows come free.
void thin_out(Pool& pool, std::size_t count, std::size_t free, std::size_t round) {
  if (pool.rows.size() <= count) return;
  const std::uint32_t first = std::ranges::max(pool.rows, {}, [&](std::uint32_t row) { return pool.urge(row); });
  const double bar = pool.urge(first) * static_cast<double>(free) / 1024;
  const std::vector<std::uint32_t> passed =
      select(pool.rows, [&](std::uint32_t row) { return both(pool.urge(row) > bar, row != first); });
  if (passed.size() < count) {
    pool.partition(0, count);
    return pool.rows.resize(count);
  }
  pool.rows = {first};
  constexpr std::size_t prime = 7919;  // moves the sample on in each round
  for (std::size_t i = 1; i < count; ++i)
    pool.rows.push_back(passed[(round * prime + i * passed.size() / count) % passed.size()]);
}

void keep_both_ends(Pool& pool, std::size_t count) {
  if (pool.rows.size() <= count) return;
  const std::size_t middle = pool.rows.size() - count;
  pool.partition(0, count / 2);
  pool.partition(count / 2, middle);
  pool.rows.erase(pool.rows.begin() + count / 2, pool.rows.begin() + count / 2 + middle);
}

}  // namespace

template <class Real>
Standing assess(std::span<const numerics::Variable> variables, std::span<const Real> gradient) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  Standing standing{-infinity, infinity};
  constexpr double barrier[] = {infinity, 0};  // in place of a branch
  double free_total = 0;
  for (std::size_t i = 0; i < variables.size(); ++i) {
    const int rises = variables[i].can_rise();
    const int falls = variables[i].can_fall();
    standing.highest = std::max(standing.highest, gradient[i] - barrier[rises]);
    standing.lowest = std::min(standing.lowest, gradient[i] + barrier[falls]);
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

template <class Real>
std::vector<std::uint32_t> unsettled(std::span<const numerics::Variable> variables, std::span<const Real> gradient,
                                     double low, double high) {
  return select(std::views::iota(0U, static_cast<std::uint32_t>(variables.size())), [&](std::uint32_t i) {
    return both(variables[i].can_rise(), gradient[i] >= low) | both(variables[i].can_fall(), gradient[i] <= high);
  });
}

template Standing assess(std::span<const numerics::Variable>, std::span<const float>);
template Standing assess(std::span<const numerics::Variable>, std::span<const double>);
template std::vector<std::uint32_t> unsettled(std::span<const numerics::Variable>, std::span<const float>, double,
                                              double);

Active shrink(std::span<const numerics::Variable> variables, std::span<const double> gradient, const Standing& standing,
              std::size_t round) {
  const double slack = 0.05 * standing.gap();
  const auto candidates = unsettled(variables, gradient, standing.lowest - slack, standing.highest + slack);
  const auto pool = [&](bool rises, bool falls) {
    const auto belongs = [&](std::uint32_t row) {
      return both(variables[row].can_rise() == rises, variables[row].can_fall() == falls);
    };
    return Pool{select(candidates, belongs), gradient, standing.bias, rises ? 1.0 : -1.0};
  };
  Pool free = pool(true, true);
  Pool rising = pool(true, false);
  Pool falling = pool(false, true);

  const std::size_t newcomers = std::max(fewest_newcomers, std::min(free.rows.size(), most_free) / 4);
  const bool complete = free.rows.size() <= most_free && std::max(rising.rows.size(), falling.rows.size()) <= newcomers;
  keep_both_ends(free, most_free);
  thin_out(rising, newcomers, standing.free, round);
  thin_out(falling, newcomers, standing.free, round);
  std::vector<std::uint8_t> chosen(variables.size());
  for (const Pool* one : {&free, &rising, &falling})
    for (const std::uint32_t row : one->rows) chosen[row] = 1;
  return {select(candidates, [&](std::uint32_t row) { return chosen[row]; }), complete};
}

}  // namespace skewbench::svm
