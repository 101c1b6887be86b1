#include "shrinking.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace skewbench::svm {
namespace {

constexpr std::size_t most_free = 1536;
constexpr std::size_t fewest_newcomers = 192;  // from each of the two bounds
static_assert(most_free + 2 * (most_free / 4) <= most_active && most_active <= numerics::most_smo_variables);

struct Ranked {
  double urge;
  std::uint32_t row;

  // The most urgent first.
  bool operator<(const Ranked& other) const { return urge != other.urge ? urge > other.urge : row < other.row; }
};

// While few rows are free the decision function is smooth, so its worst violators are neighbours, and moving one of
// them satisfies the rest. An even sample of the violators does several times more in a round. The sample narrows to
// the worst ones as more rows come free.
void thin_out(std::vector<Ranked>& pool, std::size_t count, std::size_t free, std::size_t round) {
  if (pool.size() <= count) return;
  const Ranked first = *std::min_element(pool.begin(), pool.end());
  const double bar = first.urge * static_cast<double>(free) / 512;
  const auto passes = [&](const Ranked& candidate) { return candidate.urge > bar; };
  if (static_cast<std::size_t>(std::count_if(pool.begin(), pool.end(), passes)) <= count) {
    std::nth_element(pool.begin(), pool.begin() + count, pool.end());
    return pool.resize(count);
  }
  std::erase_if(pool, [&](const Ranked& candidate) { return !passes(candidate) || candidate.row == first.row; });
  std::vector<Ranked> sample{first};
  constexpr std::size_t prime = 7919;  // moves the sample on in each round
  for (std::size_t i = 1; i < count; ++i)
    sample.push_back(pool[(round * prime + i * pool.size() / count) % pool.size()]);
  pool = std::move(sample);
}

void keep_both_ends(std::vector<Ranked>& pool, std::size_t count) {
  if (pool.size() <= count) return;
  const auto from = pool.begin() + count / 2;
  const auto to = pool.end() - count / 2;
  std::nth_element(pool.begin(), from, pool.end());
  std::nth_element(from, to, pool.end());
  pool.erase(from, to);
}

}  // namespace

Standing assess(std::span<const numerics::Variable> variables, std::span<const double> gradient) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  Standing standing{-infinity, infinity};
  // The labels come in no order, so tables in place of branches save a misprediction on every other row.
  constexpr double barrier[] = {infinity, 0};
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

Active shrink(std::span<const numerics::Variable> variables, std::span<const double> gradient, const Standing& standing,
              std::size_t round) {
  const double slack = 0.1 * standing.gap();
  std::vector<Ranked> free;
  std::vector<Ranked> rising;
  std::vector<Ranked> falling;
  for (auto* pool : {&free, &rising, &falling}) pool->reserve(variables.size());
  for (std::uint32_t i = 0; i < variables.size(); ++i) {
    const double urge = gradient[i] - standing.bias;
    if (variables[i].can_rise() && variables[i].can_fall())
      free.push_back({urge, i});
    else if (variables[i].can_rise() && gradient[i] > standing.lowest - slack)
      rising.push_back({urge, i});
    else if (variables[i].can_fall() && gradient[i] < standing.highest + slack)
      falling.push_back({-urge, i});
  }

  const std::size_t newcomers = std::max(fewest_newcomers, std::min(free.size(), most_free) / 4);
  Active active{{}, free.size() <= most_free && std::max(rising.size(), falling.size()) <= newcomers};
  keep_both_ends(free, most_free);
  thin_out(rising, newcomers, standing.free, round);
  thin_out(falling, newcomers, standing.free, round);
  for (const auto* pool : {&free, &rising, &falling})
    for (const Ranked& candidate : *pool) active.rows.push_back(candidate.row);
  std::sort(active.rows.begin(), active.rows.end());
  return active;
}

}  // namespace skewbench::svm
