#include "stats/drift.hpp"

#include <doctest/doctest.h>

#include <cmath>

#include "core/random.hpp"

namespace skewbench::stats {
namespace {

std::vector<double> uniform_values(std::size_t count, std::uint64_t seed) {
  core::Random random(seed);
  std::vector<double> values(count);
  for (double& value : values) value = random.uniform();
  return values;
}

BinCounts counted(const Bins& bins, const std::vector<double>& values) {
  BinCounts counts(bins);
  for (const double value : values) counts.add(value, 1);
  return counts;
}

TEST_CASE("the index of drift is its formula, with gaps and rare levels in bins of their own") {
  std::vector<double> values(60, 4);
  values.resize(90, 2);
  values.resize(95, NAN);
  values.insert(values.end(), {0, 1, 3, 3, 5});
  const Bins bins = make_bins(values, {}, true);
  CHECK(bins.levels == std::vector<std::uint32_t>{2, 4});
  CHECK(counted(bins, values).psi() == 0);
  CHECK(counted(bins, {2, 4, -1, NAN}).psi() ==
        doctest::Approx(-0.05 * std::log(0.25 / 0.3) - 0.35 * std::log(0.25 / 0.6) + 2 * 0.2 * std::log(5)));
}

TEST_CASE("bins hold no value of a single row, and still see a rare flag become common") {
  const std::vector<double> values = uniform_values(200, 1);
  const Bins bins = make_bins(values, {}, false);
  CHECK(bins.edges.size() == 9);
  for (const double value : values)
    CHECK(std::ranges::count(bins.edges, value) + std::ranges::count(bins.means, value) == 0);

  std::vector<double> flags(1000);
  flags[0] = 7.25;
  const Bins of_flags = make_bins(flags, {}, false);
  CHECK(std::ranges::max(of_flags.means) == 0);
  CHECK(counted(of_flags, {0, 0, 0, 1}).psi() > 1);
}

TEST_CASE("rows without drift seldom pass the level of chance") {
  int passed = 0;
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    const Bins bins = make_bins(uniform_values(300, 2 * seed), {}, false);
    const BinCounts counts = counted(bins, uniform_values(10 + seed, 2 * seed + 1));
    passed += counts.psi() > counts.psi_by_chance() ? 1 : 0;
  }
  CHECK(passed <= 2);
}

}  // namespace
}  // namespace skewbench::stats
