#include "stats/calibration.hpp"
#include "core/dataset.hpp"

#include <doctest/doctest.h>

#include <cmath>

#include "core/random.hpp"
#include "stats/near_copies.hpp"

namespace skewbench::stats {
namespace {

TEST_CASE("an isotonic map gives a run of one class half a row of each, and still rises") {
  const std::vector<double> scores{1, 2, 3, 4, 5, 6, 7, 8};
  const core::Calibrator map = fit_isotonic(scores, core::Labels{0, 0, 0, 1, 0, 1, 1, 1});
  CHECK(map.probabilities(scores) == std::vector{0.125, 0.125, 0.125, 0.5, 0.5, 0.875, 0.875, 0.875});
  CHECK(fit_isotonic(scores, core::Labels{0, 1, 0, 0, 0, 0, 0, 0}).probability(1) == 1.0 / 7);
}

TEST_CASE("a sigmoid never makes a higher score less likely") {
  const core::Calibrator map = fit_sigmoid(std::vector<double>{1, 2, 3, 4}, core::Labels{1, 0, 0, 0});
  CHECK(map.probability(-9) == doctest::Approx(2.0 / 6));
  CHECK(map.probability(9) == doctest::Approx(2.0 / 6));
}

TEST_CASE("true log-odds are nearly always left alone, and shifted ones never") {
  int changed = 0;
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    core::Random random(seed);
    std::vector<double> scores(500);
    core::Labels labels;
    for (double& score : scores) {
      score = 4 * random.uniform() - 4;
      labels.push_back(random.uniform() < 1 / (1 + std::exp(-score)) ? 1 : 0);
    }
    changed += calibrate(Calibration::if_needed, scores, labels).value().slope != 1 ? 1 : 0;
    for (double& score : scores) score += 1;
    CHECK(calibrate(Calibration::if_needed, scores, labels).value().intercept != 0);
  }
  CHECK(changed <= 3);
}

TEST_CASE("near copies are grouped, but not ids, rare flags, constants or loosely related columns") {
  core::Random random(1);
  std::vector<SampledColumn> columns(9);
  columns[4].categorical = columns[5].categorical = columns[6].categorical = true;
  for (int row = 0; row < 500; ++row) {
    const double x = random.uniform();
    const std::vector<double> values{x,
                                     std::exp(-9 * x) + 0.001 * random.uniform(),
                                     x + random.uniform(),
                                     row == 7 ? 1.0 : 0.0,
                                     std::floor(8 * x),
                                     static_cast<double>(row),
                                     static_cast<double>(row * 7 % 500),
                                     3,
                                     3};
    for (std::size_t k = 0; k < values.size(); ++k) columns[k].values.push_back(values[k]);
  }
  CHECK(group_near_copies(columns, random, [](double /*share*/) {}) ==
        std::vector<std::vector<std::size_t>>{{0, 1, 4}, {2}, {3}, {5}, {6}, {7}, {8}});
}

TEST_CASE("the calibration line of many rows is that of fewer rows with weights") {
  constexpr std::size_t copies = 40;
  double spread = 1;
  SUBCASE("spread widely") {}
  SUBCASE("crowded, but for one") { spread = 0.002; }
  core::Random random(1);
  std::vector<double> probabilities(500);
  std::vector<std::uint8_t> labels(probabilities.size());
  std::vector<double> all_probabilities;
  std::vector<std::uint8_t> all_labels;
  for (std::size_t row = 0; row < labels.size(); ++row) {
    const double place = row == 0 ? 0 : random.uniform();
    probabilities[row] = row == 0 ? 1e-15 : 0.5 + spread * (place - 0.5);
    labels[row] = random.uniform() < place * place / 4 ? 1 : 0;
    all_probabilities.insert(all_probabilities.end(), copies, probabilities[row]);
    all_labels.insert(all_labels.end(), copies, labels[row]);
  }
  const CalibrationLine few = calibration_line(probabilities, labels, std::vector<double>(500, copies));
  const CalibrationLine many = calibration_line(all_probabilities, all_labels);
  CHECK(many.intercept == doctest::Approx(few.intercept).epsilon(1e-8));
  CHECK(many.slope == doctest::Approx(few.slope).epsilon(1e-8));
}

}  // namespace
}  // namespace skewbench::stats
