#include "stats/significance.hpp"

#include <algorithm>
#include <boost/math/special_functions/beta.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>

#include "stats/averages.hpp"

namespace skewbench::stats {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
using InDoubles = boost::math::policies::policy<boost::math::policies::promote_double<false>>;

// The upper tail of the F distribution. The square of Student's t is F with one degree above.
double f_tail(double f, double above, double below) {
  return boost::math::ibeta(below / 2, above / 2, below / (below + above * f), InDoubles());
}

double normal_cdf(double z) { return std::erfc(-z / std::numbers::sqrt2) / 2; }

// P(the range of k standard normals <= q) = k ∫ φ(z) (Φ(z + q) − Φ(z))^(k−1) dz. The integrand is smooth and vanishes
// at both ends, where the trapezoid rule converges geometrically.
double range_cdf(double q, double groups) {
  constexpr double step = 0.1;
  double sum = 0;
  for (int i = -85; i <= 85; ++i) {
    const double z = i * step;
    sum += std::exp(-z * z / 2) * std::pow(normal_cdf(z + q) - normal_cdf(z), groups - 1);
  }
  return groups * sum * step / std::sqrt(2 * std::numbers::pi);
}

// Where a distribution function reaches `level`, between 0 and 16.
double crossing(double level, const auto& cdf) {
  double low = 0;
  double high = 16;
  while (high - low > 1e-9) {
    const double middle = (low + high) / 2;
    (cdf(middle) < level ? low : high) = middle;
  }
  return low;
}

// The chance that a random subset of the ranks sums to `statistic` or less. Doubled, tied ranks are whole numbers.
double exact_tail(std::vector<double> ranks, double statistic) {
  std::ranges::sort(ranks);
  const bool whole = std::ranges::all_of(ranks, [](double rank) { return rank == std::floor(rank); });
  const double unit = whole ? 1 : 2;
  const auto limit = static_cast<std::size_t>(unit * statistic);
  std::vector<double> subsets(limit + 1);
  subsets[0] = 1;
  std::size_t reach = 0;
  for (const double rank : ranks) {
    const auto step = static_cast<std::size_t>(unit * rank);
    reach = std::min(limit, reach + step);
    for (std::size_t sum = reach; sum >= step; --sum) subsets[sum] += subsets[sum - step];
  }
  return std::ldexp(std::accumulate(subsets.begin(), subsets.end(), 0.0), -static_cast<int>(ranks.size()));
}

std::vector<std::size_t> ascending(std::span<const double> values) {
  std::vector<std::size_t> order(values.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t i) { return values[i]; });
  return order;
}

}  // namespace

double rounded(double score) { return std::round(score * 1e12) / 1e12; }

std::vector<double> ranks(std::span<const double> scores) {
  std::vector<double> keys(scores.size());
  std::ranges::transform(scores, keys.begin(), [](double score) { return -rounded(score); });
  const std::vector<std::size_t> order = ascending(keys);
  std::vector<double> result(scores.size());
  for (std::size_t first = 0, end = 0; first < order.size(); first = end) {
    do ++end;
    while (end < order.size() && keys[order[end]] == keys[order[first]]);
    for (std::size_t i = first; i < end; ++i) result[order[i]] = (first + 1 + end) / 2.0;
  }
  return result;
}

std::vector<double> mean_ranks(std::span<const std::vector<double>> scores) {
  std::vector<double> sums(scores.empty() ? 0 : scores.front().size());
  for (const std::vector<double>& row : scores) std::ranges::transform(sums, ranks(row), sums.begin(), std::plus());
  for (double& sum : sums) sum /= scores.size();
  return sums;
}

Test friedman(std::span<const double> mean_ranks, std::size_t datasets) {
  const double k = mean_ranks.size();
  double squares = 0;
  for (const double rank : mean_ranks) squares += (rank - (k + 1) / 2) * (rank - (k + 1) / 2);
  const double chi_squared = 12 * datasets / (k * (k + 1)) * squares;
  return {chi_squared, boost::math::gamma_q((k - 1) / 2, chi_squared / 2, InDoubles())};
}

Test iman_davenport(std::span<const double> mean_ranks, std::size_t datasets) {
  const double k = mean_ranks.size();
  const double n = datasets;
  const double chi_squared = friedman(mean_ranks, datasets).statistic;
  const double disagreement = n * (k - 1) - chi_squared;
  if (disagreement < 1e-9) return {infinity, std::exp((1 - n) * std::lgamma(k + 1))};
  const double f = (n - 1) * chi_squared / disagreement;
  return {f, f_tail(f, k - 1, (k - 1) * (n - 1))};
}

double critical_difference(std::size_t methods, std::size_t datasets, double alpha) {
  const double q = crossing(1 - alpha, [&](double x) { return range_cdf(x, methods); });
  return q / std::numbers::sqrt2 * std::sqrt(methods * (methods + 1) / (6.0 * datasets));
}

Test wilcoxon(std::span<const double> differences) {
  std::vector<double> kept;
  std::ranges::copy_if(differences, std::back_inserter(kept), [](double value) { return rounded(value) != 0; });
  std::vector<double> sizes(kept.size());
  std::ranges::transform(kept, sizes.begin(), [](double value) { return -std::abs(value); });
  const std::vector<double> rank = ranks(sizes);

  double plus = 0;
  double minus = 0;
  double squares = 0;
  for (std::size_t i = 0; i < kept.size(); ++i) {
    (kept[i] > 0 ? plus : minus) += rank[i];
    squares += rank[i] * rank[i];
  }
  const double statistic = std::min(plus, minus);
  const double tail =
      kept.size() <= 200 ? exact_tail(rank, statistic) : normal_cdf(-std::abs(plus - minus) / std::sqrt(squares));
  return {statistic, std::min(1.0, 2 * tail), plus > minus};
}

std::size_t datasets_needed(std::size_t pairs, double alpha) {
  return static_cast<std::size_t>(std::ceil(std::log2(2 * pairs / alpha)));
}

double student_cdf(double t, double degrees_of_freedom) {
  const double tail = f_tail(t * t, 1, degrees_of_freedom) / 2;
  return t < 0 ? tail : 1 - tail;
}

double corrected_error(std::span<const double> values, double test_rows_per_training_row) {
  return standard_deviation(values) * std::sqrt(1.0 / values.size() + test_rows_per_training_row);
}

Range corrected_interval(std::span<const double> values, double test_rows_per_training_row) {
  const double t = crossing(0.975, [&](double x) { return student_cdf(x, values.size() - 1); });
  const double margin = t * corrected_error(values, test_rows_per_training_row);
  return {mean(values) - margin, mean(values) + margin};
}

Test corrected_t(std::span<const double> differences, double test_rows_per_training_row) {
  const double n = differences.size();
  const double centre = mean(differences);
  const double spread = standard_deviation(differences);
  if (rounded(centre) == 0) return {};
  if (rounded(spread) == 0) return {std::copysign(infinity, centre), 0, centre > 0};
  const double t = centre / corrected_error(differences, test_rows_per_training_row);
  return {t, f_tail(t * t, 1, n - 1), centre > 0};
}

double normal_tail(double value, double variance) { return normal_cdf(-value / std::sqrt(variance)); }

double gamma_tail(double value, double variance) {
  return boost::math::gamma_q(1 / variance, std::max(value, 0.0) / variance, InDoubles());
}

double simes(std::vector<double> p) {
  std::ranges::sort(p);
  double least = 1;
  for (std::size_t i = 0; i < p.size(); ++i) least = std::min(least, p[i] * p.size() / (i + 1));
  return least;
}

std::vector<double> holm(std::span<const double> p) {
  std::vector<double> adjusted(p.size());
  double highest = 0;
  std::size_t left = p.size();
  for (const std::size_t i : ascending(p)) adjusted[i] = highest = std::max(highest, std::min(1.0, left-- * p[i]));
  return adjusted;
}

}  // namespace skewbench::stats
