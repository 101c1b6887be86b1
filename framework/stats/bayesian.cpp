#include "stats/bayesian.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "core/random.hpp"
#include "stats/averages.hpp"
#include "stats/significance.hpp"

namespace skewbench::stats {
namespace {

// The draws are stored and summed in blocks, side by side, so that the compiler can use vectors.
constexpr std::size_t posterior_lanes = 16;
constexpr std::size_t posterior_draws = 20'000;
using PosteriorLanes = std::array<float, posterior_lanes>;

}  // namespace

// Dirichlet weights are independent gamma variates over their sum. Each data set has shape 1, which is the exponential;
// the prior, an observation at 0, has shape 1/2, which is half the square of a normal.
SignedRankPosterior::SignedRankPosterior(std::size_t datasets, std::uint64_t seed)
    : weights_(posterior_draws * (datasets + 1)) {
  core::Random random(seed);
  for (std::size_t i = 0; i < weights_.size(); ++i) {
    double weight = -std::log(1 - random.uniform());
    if (i / posterior_lanes % (datasets + 1) == 0) weight *= std::pow(std::cos(std::numbers::pi * random.uniform()), 2);
    weights_[i] = static_cast<float>(weight);
  }
}

// A draw votes for the region that holds the greatest sum of w_i w_j over the pairs whose mean difference lies in it.
// With the differences sorted, the partners of each that lie in a region are a run, so a draw takes linear time.
Chances SignedRankPosterior::chances(std::span<const double> differences, double rope) const {
  if (std::ranges::all_of(differences, [](double one) { return rounded(one) == 0; })) return shares(differences, rope);
  std::vector<double> sorted(differences.begin(), differences.end());
  sorted.push_back(0);
  std::ranges::sort(sorted);
  const std::size_t count = sorted.size();
  const std::size_t prior = std::ranges::lower_bound(sorted, 0.0) - sorted.begin();
  std::vector<std::size_t> below(count);  // how many partners put the pair below the rope
  std::vector<std::size_t> not_above(count);
  for (std::size_t i = 0; i < count; ++i) {
    const auto mean_with = [&](double other) { return rounded((sorted[i] + other) / 2); };
    below[i] = std::ranges::lower_bound(sorted, -rope, {}, mean_with) - sorted.begin();
    not_above[i] = std::ranges::upper_bound(sorted, rope, {}, mean_with) - sorted.begin();
  }

  std::array<double, 3> votes{};
  std::vector<PosteriorLanes> before(count + 1);
  for (std::size_t block = 0; block < weights_.size(); block += count * posterior_lanes) {
    const auto weights_of = [&](std::size_t i) {
      PosteriorLanes some;
      const std::size_t place = i == prior ? 0 : i < prior ? i + 1 : i;
      std::copy_n(&weights_[block + place * posterior_lanes], posterior_lanes, some.begin());
      return some;
    };
    PosteriorLanes total{};
    for (std::size_t i = 0; i < count; ++i) {
      const PosteriorLanes weight = weights_of(i);
      for (std::size_t lane = 0; lane < posterior_lanes; ++lane) total[lane] += weight[lane];
      before[i + 1] = total;
    }
    PosteriorLanes worse{};
    PosteriorLanes not_better{};
    for (std::size_t i = 0; i < count; ++i) {
      const PosteriorLanes weight = weights_of(i);
      for (std::size_t lane = 0; lane < posterior_lanes; ++lane) {
        worse[lane] += weight[lane] * before[below[i]][lane];
        not_better[lane] += weight[lane] * before[not_above[i]][lane];
      }
    }
    for (std::size_t lane = 0; lane < posterior_lanes; ++lane) {
      const float equal = rope > 0 ? not_better[lane] - worse[lane] : 0;  // ties add as much to both sides
      const std::array mass{total[lane] * total[lane] - not_better[lane], equal, worse[lane]};
      ++votes[std::ranges::max_element(mass) - mass.begin()];
    }
  }
  return {votes[0] / posterior_draws, votes[1] / posterior_draws, votes[2] / posterior_draws};
}

Chances correlated_t(std::span<const double> differences, double test_rows_per_training_row, double rope) {
  const double centre = mean(differences);
  const double scale = corrected_error(differences, test_rows_per_training_row);
  if (rounded(scale) == 0) return shares({&centre, 1}, rope);
  const double freedom = differences.size() - 1;
  const double better = student_cdf((centre - rope) / scale, freedom);
  const double worse = student_cdf((-rope - centre) / scale, freedom);
  return {better, rope > 0 ? std::max(0.0, 1 - better - worse) : 0, worse};
}

Chances shares(std::span<const double> differences, double rope) {
  const double all = differences.size();
  const double better = std::ranges::count_if(differences, [&](double one) { return rounded(one) > rope; });
  const double worse = std::ranges::count_if(differences, [&](double one) { return rounded(one) < -rope; });
  const double equal = all - better - worse;
  if (rope == 0) return {(better + equal / 2) / all, 0, (worse + equal / 2) / all};
  return {better / all, equal / all, worse / all};
}

}  // namespace skewbench::stats
