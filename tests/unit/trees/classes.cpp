// More than two classes: what holds for every method that takes them, and what boosted-trees does by default.
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <skewbench/numerics/simd.hpp>

#include "fitting.hpp"
#include "trees/gradient/origins.hpp"

namespace skewbench::testing {
namespace {

namespace gradient = trees::gradient;

constexpr std::array native{"tree", "forest", "balanced-forest", "rusboost", "smoteboost", "boosted-trees"};

std::vector<double> softmax(std::span<const double> scores) {
  std::vector<double> shares;
  for (const double score : scores) shares.push_back(std::exp(score));
  const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
  for (double& share : shares) share /= total;
  return shares;
}

TEST_CASE("a model of five classes is the same at every SIMD level, with any threads, and once loaded") {
  const Cases train = class_cases(1500, 5, 4, 0, 1);
  for (const std::string_view method : native) {
    CAPTURE(method);
    const auto saved = [&](std::size_t threads) {
      Fitted::extension<sb_threads>(method, SB_THREADS).allow(threads);
      Fitted model(method, train, {{"trees", 3}, {"rounds", 3}});
      CHECK((Fitted(method, model.save()).score(train, 5) == model.score(train, 5)));
      return model.save();
    };
    const std::string threaded = saved(3);
    for (const std::string& level : numerics::simd_levels()) {
      numerics::set_simd_level(level);
      CHECK((saved(1) == threaded));
    }
    numerics::set_simd_level("");
  }
}

TEST_CASE("a class of one row is learnt beside larger ones") {
  Cases train{1, {}, {}, {}};
  for (const auto& [label, rows] : {std::pair{0, 40}, {1, 1}, {2, 25}, {3, 2}}) {
    train.labels.insert(train.labels.end(), rows, static_cast<std::uint8_t>(label));
    for (int i = 0; i < rows; ++i) train.x.push_back(label + 0.001 * i);
  }
  train.weights.assign(train.size(), 1);
  for (const char* method : native) {
    CAPTURE(method);
    const std::vector<double> scores = Fitted(method, train, {{"max_depth", 3}}).score(train, 4);
    for (std::size_t i = 0; i < train.size(); ++i)
      CHECK(std::max_element(scores.data() + 4 * i, scores.data() + 4 * i + 4) == &scores[4 * i + train.labels[i]]);
  }
}

TEST_CASE("the booster's softmax is the true probability, with gaps, a category of many levels and weights") {
  // Each level favours one class, and so does a gap.
  const auto truth = [](const double* row) {
    std::vector<double> scores{0, std::isnan(row[0]) ? 2.0 : -1.0, std::isnan(row[0]) ? 0 : 2 * row[0]};
    scores[trees::Draws(static_cast<std::uint64_t>(row[1])).below(3)] += 2;
    return scores;
  };
  trees::Draws draws(1);
  Cases train{2, {}, {}, {}, {0, 60}};
  for (std::size_t i = 0; i < 6000; ++i) {
    train.x.push_back(i % 5 == 0 ? NAN : 2 * draws.uniform() - 1);
    train.x.push_back(static_cast<double>(draws.below(60)));
    const std::vector<double> p = softmax(truth(train.row(i)));
    const double draw = draws.uniform();
    train.labels.push_back((draw > p[0]) + (draw > p[0] + p[1]));
    train.weights.push_back(train.labels[i] == 1 ? 3 : 1);
  }
  const std::vector<double> scores = Fitted("boosted-trees", train).score(train, 3);
  double error = 0;
  for (std::size_t i = 0; i < train.size(); ++i) {
    std::vector<double> weighted = truth(train.row(i));
    weighted[1] += std::log(3);
    const std::vector<double> found = softmax(std::span(scores).subspan(3 * i, 3));
    for (std::size_t k = 0; k < 3; ++k) error += std::abs(found[k] - softmax(weighted)[k]);
  }
  CHECK(error / static_cast<double>(scores.size()) < 0.04);
}

TEST_CASE("every member learns every class, also one that has a single group or only late rows") {
  Cases train = class_cases(200, 3, 1, 0, 1);
  train.labels[198] = train.labels[199] = 3;
  for (const bool timed : {false, true}) {
    gradient::Examples examples = examples_of(train);
    for (std::uint32_t& group : examples.groups) {
      group /= 4;
      if (timed) examples.times.push_back(group);
    }
    trees::Draws draws(1);
    const std::vector<gradient::Part> parts = gradient::hold_out(examples, draws);
    CHECK(parts.size() == 8);
    for (const gradient::Part& part : parts)
      for (std::size_t row = 0; row < examples.size(); ++row)
        if (examples.groups[row] == 49) CHECK(part.roles[row] == gradient::Role::learn);
  }
}

TEST_CASE("among plain rows, a sampler's run for each class is found") {
  Cases train = class_cases(300, 3, 2, 0, 1);
  train.labels.back() = 0;
  for (const std::uint8_t label : {1, 2}) {
    for (int i = 0; i < 60; ++i) train.x.push_back(label + 0.01 * i);
    train.labels.insert(train.labels.end(), 30, label);
  }
  train.weights.assign(train.size(), 1);
  gradient::Examples examples = examples_of(train);
  gradient::guess_origins(examples);
  for (std::size_t row = 0; row < examples.size(); ++row)
    CHECK((examples.added[row] != 0) == (examples.rows.values[row] >= train.row(300)));
}

}  // namespace
}  // namespace skewbench::testing
