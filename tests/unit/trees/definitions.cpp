// The learner and its boosting against their definitions, computed the slow way.
#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "cart.hpp"
#include "trees/ensembles.hpp"

namespace skewbench::testing {
namespace {

void check_tree(const Cases& train, const Cases& test, int depth, int min_leaf) {
  const std::size_t classes = train.classes();
  std::vector<double> found =
      Fitted("tree", train, {{"max_depth", depth}, {"min_leaf", min_leaf}}).score(test, classes);
  for (double& score : found) score = classes == 2 ? 1 / (1 + std::exp(-score)) : std::exp(score);
  CHECK(largest_gap(found, cart(train, test, depth, min_leaf)) < 1e-6 * static_cast<double>(classes));
}

TEST_CASE("tree equals a brute-force CART, with ties, limits and class weights") {
  for (std::uint64_t seed = 1; seed <= 200; ++seed) {
    CAPTURE(seed);
    trees::Draws draws(seed);
    const std::size_t rows = 2 + draws.below(150);
    const std::size_t columns = 1 + draws.below(7);
    const int levels = std::array{0, 0, 2, 12}[draws.below(4)];
    Cases train = cases(rows, 1 + draws.below(rows - 1), columns, levels, seed);
    const double weight = std::array{1.0, 1.0, 3.0, 0.25}[draws.below(4)];
    for (std::size_t i = 0; i < rows; ++i) train.weights[i] = train.labels[i] != 0 ? weight : 1;
    Cases test = cases(300, 150, columns, 0, ~seed);
    for (double& value : test.x) value *= std::max(levels, 1);
    const int depth = std::array{1, 3, 1000, 1000}[draws.below(4)];
    check_tree(train, test, depth, std::array{1, 1, 2, 7}[draws.below(4)]);
  }
}

TEST_CASE("tree equals a brute-force CART with more than two classes") {
  for (std::uint64_t seed = 1; seed <= 80; ++seed) {
    CAPTURE(seed);
    trees::Draws draws(seed);
    const std::size_t classes = 3 + draws.below(8);
    const std::size_t columns = 1 + draws.below(5);
    const int levels = std::array{0, 0, 2, 12}[draws.below(4)];
    Cases train = class_cases(classes + draws.below(120), classes, columns, levels, seed);
    for (std::size_t i = 0; i < train.size() && seed % 3 == 0; ++i) train.weights[i] = 1 + train.labels[i] % 4;
    Cases test = class_cases(200, classes, columns, 0, ~seed);
    for (double& value : test.x) value *= std::max(levels, 1);
    check_tree(train, test, std::array{1, 3, 1000}[draws.below(3)], std::array{1, 1, 4}[draws.below(3)]);
  }
}

TEST_CASE("a node's share is that of the weight that reaches it") {
  Cases train = class_cases(150, 4, 3, 0, 1);
  for (std::size_t i = 0; i < train.size(); ++i) train.weights[i] = static_cast<double>(1 + i % 5);
  const trees::Tree tree = trees::single_tree(training_of(train, 4))[0];
  std::vector<double> reached(tree.nodes.size());
  for (std::size_t i = 0; i < train.size(); ++i) {
    for (std::size_t at = 0;;
         at = tree.nodes[at].left + (train.row(i)[tree.nodes[at].column] > tree.nodes[at].threshold)) {
      reached[at] += train.weights[i];
      if (tree.nodes[at].is_leaf()) break;
    }
  }
  for (std::size_t at = 0; at < reached.size(); ++at)
    CHECK(tree.nodes[at].share == doctest::Approx(reached[at] / reached[0]));
}

TEST_CASE("tree is exact on more values than it has bins, where the positives are few") {
  check_tree(cases(1500, 60, 2, 0, 1), cases(3000, 1500, 2, 0, 2), 1000, 1);
}

TEST_CASE("tree is exact where it searches by blocks of bins") {
  for (const int min_leaf : {1, 5, 40}) {
    check_tree(cases(400, 150, 2, 0, 1), cases(1000, 500, 2, 0, 2), 4, min_leaf);
    check_tree(class_cases(300, 4, 2, 0, 1), class_cases(1000, 4, 2, 0, 2), 4, min_leaf);
  }
}

TEST_CASE("constant columns change no tree, though its subtrees then grow on copies of their keys") {
  const auto widened = [](Cases narrow) {
    constexpr std::size_t columns = 400;
    std::vector<double> x(narrow.size() * columns);
    for (std::size_t i = 0; i < narrow.size(); ++i) std::copy_n(narrow.row(i), narrow.columns, &x[i * columns + 7]);
    return Cases{columns, x, narrow.labels, narrow.weights};
  };
  const Cases train = cases(4000, 1500, 3, 0, 1);
  const Cases test = cases(1000, 500, 3, 0, 2);
  const Values limits{{"min_leaf", 10}};
  CHECK((Fitted("tree", widened(train), limits).score(widened(test)) == Fitted("tree", train, limits).score(test)));
}

TEST_CASE("tree tells values apart that single precision does not") {
  Cases train = cases(120, 40, 3, 0, 1);
  Cases test = cases(300, 150, 3, 0, 2);
  for (Cases* of : {&train, &test})
    for (double& value : of->x) value += 1.7e9;
  check_tree(train, test, 1000, 1);
}

TEST_CASE("tree equals a brute-force CART with a weight for each row") {
  Cases train = cases(200, 70, 4, 0, 1);
  trees::Draws draws(2);
  for (double& weight : train.weights) weight = 0.1 + 5 * draws.uniform();
  check_tree(train, cases(500, 250, 4, 0, 3), 4, 1);
}

TEST_CASE("adaboost equals discrete AdaBoost on brute-force stumps") {
  Cases train = cases(150, 50, 3, 0, 1);
  const Cases test = cases(300, 150, 3, 0, 2);
  const std::vector<double> found = Fitted("adaboost", train, {{"rounds", 20}, {"eta", 0.7}}).score(test);

  std::vector<double> votes(test.size());
  double total = 0;
  for (int round = 0; round < 20; ++round) {
    const std::vector<double> fitted = cart(train, train, 1);
    const std::vector<double> answers = cart(train, test, 1);
    const auto is_wrong = [&](std::size_t i) { return (fitted[i] > 0.5) != (train.labels[i] != 0); };
    std::array<double, 2> mass{};
    for (std::size_t i = 0; i < train.size(); ++i) mass[is_wrong(i)] += train.weights[i];
    const double say = 0.7 * std::log(mass[0] / mass[1]);
    for (std::size_t i = 0; i < train.size(); ++i) train.weights[i] *= is_wrong(i) ? std::exp(say) : 1;
    for (std::size_t i = 0; i < test.size(); ++i) votes[i] += answers[i] > 0.5 ? say : -say;
    total += say;
  }
  for (double& vote : votes) vote /= total;
  CHECK(largest_gap(found, votes) < 1e-9);
}

TEST_CASE("where no column helps, a forest gives the positives' share of the weight and a balanced one gives a half") {
  Cases train = cases(1000, 100, 2, 0, 1);
  std::ranges::fill(train.x, 3);
  CHECK(Fitted("forest", train).score(train)[0] == doctest::Approx(std::log(1.0 / 9)).epsilon(0.02));
  CHECK(Fitted("balanced-forest", train).score(train)[0] == 0);
  CHECK(Fitted("self-paced", train).score(train)[0] == 0);
  Cases five = class_cases(300, 5, 1, 0, 1);
  std::ranges::fill(five.x, 3);
  for (const double score : Fitted("balanced-forest", five).score(five, 5))
    CHECK(std::exp(score) == doctest::Approx(0.2));
  for (std::size_t i = 0; i < train.size(); ++i) train.weights[i] = train.labels[i] != 0 ? 3 : 1 + i % 3;
  CHECK(Fitted("forest", train).score(train)[0] == doctest::Approx(std::log(3.0 / 18)).epsilon(0.02));
}

}  // namespace
}  // namespace skewbench::testing
