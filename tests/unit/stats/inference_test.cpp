// The Bayesian tests, intervals and the bootstrap.
#include <doctest/doctest.h>

#include <array>
#include <cmath>
#include <numbers>

#include "core/files.hpp"
#include "core/random.hpp"
#include "core/text.hpp"
#include "stats/averages.hpp"
#include "stats/bayesian.hpp"
#include "stats/bootstrap.hpp"
#include "support.hpp"

using namespace skewbench;

TEST_CASE("the signed-rank chances are those that Benavoli and others published") {
  std::vector<double> against_aode;
  std::vector<double> against_j48;
  for (const std::string& line :
       core::split(core::read_file(testing::source_file("tests/unit/stats/benavoli-2017.csv")), '\n')) {
    const std::vector<std::string> fields = core::split(line, ',');
    if (fields.size() != 4 || !core::parse_number(fields[1])) continue;
    against_aode.push_back(*core::parse_number(fields[1]) - *core::parse_number(fields[2]));
    against_j48.push_back(*core::parse_number(fields[1]) - *core::parse_number(fields[3]));
  }
  REQUIRE(against_j48.size() == 54);
  const stats::SignedRankPosterior posterior(54, 1);
  const stats::Chances chances = posterior.chances(against_j48, 1);
  CHECK(std::abs(chances.better - 0.23) < 0.015);
  CHECK(std::abs(chances.equal - 0.01) < 0.01);
  CHECK(std::abs(chances.worse - 0.76) < 0.015);
  CHECK(posterior.chances(against_aode, 1).better < 0.001);
}

TEST_CASE("the signed-rank chances of one difference have a closed form") {
  // The prior's weight w is Beta(1/2, 1), whose distribution function is the square root. Only its pair with itself is
  // within the rope, so that wins where w² > 1/2.
  const stats::SignedRankPosterior posterior(1, 7);
  const stats::Chances chances = posterior.chances(std::array{-1.0}, 0.1);
  CHECK(std::abs(chances.worse - std::pow(0.5, 0.25)) < 0.01);
  CHECK(chances.better == 0);
  CHECK(posterior.chances(std::array{0.0}, 0.1).equal == 1);
}

TEST_CASE("without a rope a tie counts half for each side") {
  // Every pair with the one gain in it is positive and all others tie, so the gain wins every draw.
  const stats::SignedRankPosterior posterior(6, 7);
  CHECK(posterior.chances(std::array{0.0, 0.0, 0.0, 0.0, 0.0, 0.1}, 0).better > 0.999);
  CHECK(posterior.chances(std::array{0.0, 0.0, 0.0, 0.0, -0.1, 0.1}, 0).better == doctest::Approx(0.5).epsilon(0.01));
  const std::array<double, 6> ties{};
  for (const stats::Chances chances :
       {posterior.chances(ties, 0), stats::correlated_t(ties, 1, 0), stats::shares(ties, 0)})
    CHECK(std::array{chances.better, chances.equal, chances.worse} == std::array{0.5, 0.0, 0.5});
}

TEST_CASE("over all orders of the labels a lift has a mean of 0 and the variance that it states") {
  const std::vector<double> scores{7, 6, 5, 4, 3, 2, 1};
  for (const auto lift : {stats::overall_lift, stats::top_lift}) {
    std::vector<std::uint8_t> labels{0, 0, 0, 0, 0, 1, 1};
    constexpr double orders = 21;
    double mean = 0;
    double variance = 0;
    do {
      const double value = lift(stats::cuts(scores, labels)).value;
      mean += value / orders;
      variance += value * value / orders;
    } while (std::ranges::next_permutation(labels).found);
    CHECK(mean == doctest::Approx(0));
    CHECK(variance == doctest::Approx(lift(stats::cuts(scores, labels)).variance));
    CHECK(lift(stats::cuts(scores, labels)).value < 0);
    CHECK(lift(stats::cuts(std::vector(7, 1.0), labels)).value == doctest::Approx(0));
  }
  CHECK(stats::gamma_tail(3, 1) == doctest::Approx(std::exp(-3)));
  CHECK(stats::simes({0.5, 0.03, 0.02, 0.9}) == doctest::Approx(0.06));
}

TEST_CASE("with two folds the correlated t is Cauchy's distribution") {
  const std::array differences{0.01, 0.05};
  const double scale = 0.02 * std::numbers::sqrt2 * std::sqrt(0.5 + 1);
  const stats::Chances chances = stats::correlated_t(differences, 1, 0.01);
  CHECK(chances.better == doctest::Approx(0.5 + std::atan(0.02 / scale) / std::numbers::pi));
  CHECK(chances.worse == doctest::Approx(0.5 - std::atan(0.04 / scale) / std::numbers::pi));
  CHECK(stats::corrected_interval(differences, 1).high ==
        doctest::Approx(0.03 + scale * std::tan(0.475 * std::numbers::pi)));
  CHECK(stats::correlated_t(std::array{0.005, 0.005}, 1, 0.01).equal == 1);
}

TEST_CASE("where all data sets agree, Iman and Davenport's p is the chance of that") {
  CHECK(stats::iman_davenport(std::array{1.0, 2.0}, 2).p == doctest::Approx(0.5));
  CHECK(stats::iman_davenport(std::array{1.0, 2.0, 3.0}, 3).p == doctest::Approx(1.0 / 36));
}

TEST_CASE("each bootstrap value is the metric of the rows drawn, ties and budgets included") {
  std::vector<stats::Metric> metrics;
  for (const char* name :
       {"auc", "ap", "gmean", "cost@5", "tpr@10%", "precision@7", "precision@30%", "brier", "log_loss"})
    metrics.push_back(stats::parse_metric(name));
  for (std::uint64_t seed = 1; seed <= 6; ++seed) {
    core::Random random(seed);
    std::vector<double> scores;
    std::vector<std::uint8_t> labels;
    std::array<std::vector<double>, 2> classes;
    for (std::size_t row = 0; row < 60; ++row) {
      labels.push_back(row % 7 == 0 ? 1 : 0);
      scores.push_back((1.0 + random.index(seed * 6) + labels.back() * seed) / (seed * 7 + 1));
      classes[labels.back()].push_back(scores.back());
    }
    const double threshold = scores[1];
    const auto values = stats::bootstrap(metrics, {scores, labels, threshold, scores}, seed);
    REQUIRE(values[0].size() == 1000);

    core::Random draws(seed);
    std::ranges::sort(labels);
    for (std::size_t resample = 0; resample < 30; ++resample) {
      std::vector<double> drawn;
      drawn.reserve(labels.size());
      for (const std::uint8_t label : labels) drawn.push_back(classes[label][draws.uniform() * classes[label].size()]);
      for (std::size_t m = 0; m < metrics.size(); ++m)
        CHECK(values[m][resample] ==
              doctest::Approx(stats::measure_rows(metrics[m], {drawn, labels, threshold, drawn})));
    }
  }
}
