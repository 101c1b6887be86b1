#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <skewbench/numerics/kernels.hpp>
#include <skewbench/numerics/neighbours.hpp>
#include <skewbench/numerics/simd.hpp>
#include <stdexcept>
#include "classifiers/svm/smo.hpp"

#include "core/random.hpp"

namespace skewbench::numerics {
namespace {

struct Cloud {
  std::size_t features;
  std::vector<double> values;

  Rows rows() const { return {values.data(), values.size() / features, features}; }
};

Cloud cloud(std::size_t count, std::size_t features, std::uint64_t seed, double offset = 0, double scale = 1) {
  core::Random random(seed);
  Cloud result{features, std::vector<double>(count * features)};
  for (double& value : result.values) value = offset + scale * random.uniform();
  return result;
}

double distance(std::span<const double> a, std::span<const double> b) {
  double sum = 0;
  for (std::size_t f = 0; f < a.size(); ++f) sum += (a[f] - b[f]) * (a[f] - b[f]);
  return sum;
}

Floats kernel(const Points& a, const Points& b, double gamma) {
  Floats block(a.size() * b.stride());
  gaussian_block(a, 0, a.size(), b, gamma, block);
  return block;
}

// The largest error of the kernel against a plain loop.
double kernel_error(const Cloud& left, const Cloud& right, double gamma) {
  const Points b(right.rows());
  const Floats block = kernel(Points(left.rows(), b), b, gamma);
  double worst = 0;
  for (std::size_t i = 0; i < left.rows().count; ++i) {
    for (std::size_t j = 0; j < b.size(); ++j) {
      const double error = block[i * b.stride() + j] - std::exp(-gamma * distance(left.rows()[i], right.rows()[j]));
      worst = std::isnan(error) ? INFINITY : std::max(worst, std::abs(error));
    }
  }
  return worst;
}

template <class Test>
void at_every_level(Test test) {
  for (const std::string& level : simd_levels()) {
    CAPTURE(level);
    set_simd_level(level);
    REQUIRE(simd_level() == level);
    test();
  }
  set_simd_level(simd_levels().front());
}

TEST_CASE("an unknown SIMD level is refused with the known ones") {
  CHECK_THROWS_WITH_AS(set_simd_level("MMX"), doctest::Contains(simd_levels().front().c_str()), std::runtime_error);
}

TEST_CASE("distances and kernels equal a plain double loop at every SIMD level") {
  at_every_level([] {
    for (const std::size_t features : {1, 7, 36}) {
      for (const std::size_t count : {1, 17, 83}) {
        const Cloud left = cloud(21, features, 1, 1e6);
        const Cloud right = cloud(count, features, 2, 1e6);
        for (const double gamma : {1e-3, 0.5, 8.0, 1e3}) CHECK(kernel_error(left, right, gamma) < 1e-5);

        const Points b(right.rows());
        Floats block(21 * b.stride());
        squared_distances(Points(left.rows(), b), 0, 21, b, block);
        double worst = 0;
        for (std::size_t i = 0; i < 21; ++i)
          for (std::size_t j = 0; j < count; ++j)
            worst = std::max(worst, std::abs(block[i * b.stride() + j] - distance(left.rows()[i], right.rows()[j])));
        CHECK(worst < 1e-6 * features);
      }
    }
  });
}

TEST_CASE("the kernel stays right on far clusters, wild rows and extreme units") {
  at_every_level([] {
    Cloud clusters = cloud(40, 3, 1);
    for (std::size_t i = 0; i < 50; ++i) clusters.values[i] += 1000;
    CHECK(kernel_error(clusters, clusters, 1) < 2e-4);

    Cloud wild = cloud(40, 3, 2);
    wild.values[0] = 1.7e308;
    wild.values[31] = -1e40;
    CHECK(kernel_error(wild, wild, 2) < 1e-5);
    CHECK(kernel_error(wild, cloud(40, 3, 3), 2) < 1e-5);
    CHECK(kernel_error(wild, wild, 1e300) == 0);

    for (const double scale : {1e-100, 1e100})
      CHECK(kernel_error(cloud(9, 4, 4, 0, scale), cloud(30, 4, 5, 0, scale), 1 / scale / scale) < 1e-5);
  });
}

TEST_CASE("the mirrored kernel among points has the bits of the whole block") {
  at_every_level([] {
    for (const std::size_t count : {1, 16, 25, 83}) {
      const Cloud x = cloud(count, 5, 1);
      const Points points(x.rows());
      for (const double gamma : {0.7, 600.0}) {
        Floats square(points.stride() * points.stride());
        gaussian_square(points, gamma, square);
        square.resize(count * points.stride());
        CHECK(square == kernel(points, points, gamma));
      }
    }
  });
}

TEST_CASE("a kernel value and a weighted sum have the same bits in any batch") {
  at_every_level([] {
    const Cloud left = cloud(23, 9, 1);
    const Cloud right = cloud(150, 9, 2);
    const Points a(left.rows());
    const Points b(right.rows(), a);
    const std::vector<double> weights = cloud(23, 1, 3, -0.5).values;
    for (const double gamma : {0.7, 60.0}) {
      const Floats block = kernel(a, b, gamma);
      std::vector<const float*> rows(a.size());
      for (std::size_t i = 0; i < a.size(); ++i) rows[i] = &block[i * b.stride()];
      Doubles kept(b.stride());
      Doubles fresh(b.stride());
      add_rows(rows, weights, kept);
      add_gaussians(a, weights, b, gamma, fresh);
      CHECK(kept == fresh);

      for (const std::uint32_t j : {0, 63, 64, 149}) {
        const Points one({right.rows()[j].data(), 1, 9}, a);
        Doubles alone(tile);
        add_gaussians(a, weights, one, gamma, alone);
        CHECK(alone[0] == fresh[j]);
        CHECK(kernel(one, a, gamma)[5] == rows[5][j]);
        double plain = 0;
        for (std::size_t i = 0; i < a.size(); ++i)
          plain += weights[i] * std::exp(-gamma * distance(left.rows()[i], right.rows()[j]));
        CHECK(std::abs(alone[0] - plain) < 1e-5);
      }
    }
  });
}

TEST_CASE("the exponentials equal the standard library's") {
  at_every_level([] {
    std::vector<float> x(601);
    for (std::size_t i = 0; i < x.size(); ++i) x[i] = 0.2F * static_cast<float>(i) - 60;
    std::vector<float> values = x;
    exponentiate(values);
    double worst = 0;
    double total = 0;
    for (std::size_t i = 0; i < x.size(); ++i) {
      worst = std::max(worst, std::abs(values[i] / std::exp(static_cast<double>(x[i])) - 1) / (1 + std::abs(x[i])));
      total += std::exp(-0.01 * (x[i] + 60));
    }
    CHECK(worst < 3e-7);
    CHECK(gaussian_total(x, 0.01, -60) == doctest::Approx(total).epsilon(1e-6));
    gaussians(x, 0.01, -60, values);
    CHECK(values.back() == doctest::Approx(std::exp(-1.2)).epsilon(1e-6));

    std::vector<float> ends{-INFINITY, -3e38F, -80, 0};
    exponentiate(ends);
    CHECK(ends == std::vector<float>{0, 0, 0, 1});
  });
}

TEST_CASE("neighbours equal those of sorting every distance, with ties and beyond single precision") {
  Cloud grid = cloud(90, 3, 1, 0, 3);
  for (double& value : grid.values) value = std::floor(value);
  Cloud fine = cloud(90, 3, 2, 0, 1e-7);
  for (std::size_t i = 0; i < 120; ++i) fine.values[i] += 100;
  std::vector<std::ptrdiff_t> selves(90);
  std::iota(selves.begin(), selves.end(), 0);
  for (const Cloud& points : {cloud(90, 12, 3), grid, fine}) {
    const Rows rows = points.rows();
    std::vector<std::ptrdiff_t> expected;
    for (const std::ptrdiff_t i : selves) {
      std::vector<std::ptrdiff_t> order = selves;
      std::erase(order, i);
      std::ranges::stable_sort(order, {}, [&](std::ptrdiff_t j) { return distance(rows[i], rows[j]); });
      expected.insert(expected.end(), order.begin(), order.begin() + 5);
    }
    at_every_level([&] { CHECK(nearest(rows, rows, 5, selves) == expected); });
    CHECK_THROWS_AS(nearest(rows, rows, 90, selves), std::invalid_argument);
  }
}

TEST_CASE("the median distance is that of the distribution, and ignores equal rows") {
  // Two uniform numbers differ by 1 - sqrt(1/2) in the median.
  CHECK(std::abs(median_distance(cloud(5000, 1, 1).rows()) - (1 - std::sqrt(0.5))) < 0.02);
  Cloud flat = cloud(5000, 2, 1, 4, 0);
  CHECK(median_distance(flat.rows()) == 1);
  flat.values[2] = 7;
  CHECK(median_distance(flat.rows()) == 3);
}

TEST_CASE("SMO meets the optimality conditions at every SIMD level") {
  const Cloud x = cloud(70, 2, 1);
  at_every_level([&] {
    const Points points(x.rows());
    std::vector<Variable> variables;
    Floats gradient(points.stride());
    for (std::size_t i = 0; i < 70; ++i) {
      variables.push_back(i % 3 == 0 ? Variable{0, 0, 5} : Variable{0, -2, 0});
      gradient[i] = i % 3 == 0 ? 1 : -1;
    }
    CHECK(smo(kernel(points, points, 20), variables, gradient, 1e-3F, 100'000) < 100'000);
    double highest = -INFINITY;
    double lowest = INFINITY;
    double total = 0;
    for (std::size_t i = 0; i < 70; ++i) {
      double exact = i % 3 == 0 ? 1 : -1;
      for (std::size_t j = 0; j < 70; ++j)
        exact -= variables[j].value * std::exp(-20 * distance(x.rows()[i], x.rows()[j]));
      if (variables[i].can_rise()) highest = std::max(highest, exact);
      if (variables[i].can_fall()) lowest = std::min(lowest, exact);
      CHECK(std::clamp(variables[i].value, variables[i].lower, variables[i].upper) == variables[i].value);
      total += variables[i].value;
    }
    CHECK(highest - lowest < 1.1e-3);
    CHECK(std::abs(total) < 1e-10);
  });
}

}  // namespace
}  // namespace skewbench::numerics
