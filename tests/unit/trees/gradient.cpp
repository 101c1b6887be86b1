// Gradient boosting against its definition, computed the slow way.
#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <set>

#include "fitting.hpp"
#include "trees/gradient/basis.hpp"
#include "trees/gradient/member.hpp"

namespace skewbench::testing {
namespace {

// Tries every value of every column as a threshold, in double precision.
struct NewtonBoosting {
  using Part = std::vector<std::size_t>;

  const Cases& train;
  double lambda;
  double min_child_weight;
  std::vector<double> margins;

  std::array<double, 2> derivatives(const Part& rows) const {
    std::array<double, 2> sums{};
    for (const std::size_t row : rows) {
      const double p = 1 / (1 + std::exp(-margins[row]));
      sums[0] += train.weights[row] * (p - train.labels[row]);
      sums[1] += train.weights[row] * p * (1 - p);
    }
    return sums;
  }

  double worth(const Part& rows) const {
    const auto [g, h] = derivatives(rows);
    return rows.empty() || h < min_child_weight ? -INFINITY : g * g / (h + lambda);
  }

  struct Question {
    std::size_t column;
    double last_left;
    bool gaps_right;
  };

  // The two sides, or the rows whole if that is worth no less.
  std::vector<Part> cut(const Part& rows, Question question) const {
    std::vector<Part> sides(2);
    for (const std::size_t row : rows) {
      const double value = train.row(row)[question.column];
      sides[std::isnan(value) ? question.gaps_right : value > question.last_left].push_back(row);
    }
    return worth(sides[0]) + worth(sides[1]) > worth(rows) + 1e-6 ? sides : std::vector<Part>(1, rows);
  }

  // One question is put to all these nodes.
  void grow(const std::vector<Part>& nodes, int depth, bool symmetric = false) {
    double best = -1;
    std::vector<Part> best_children = nodes;
    for (std::size_t column = 0; column < train.columns && depth > 0; ++column) {
      std::set<double> values{-INFINITY};
      bool has_gaps = false;
      for (const Part& rows : nodes)
        for (const std::size_t row : rows)
          if (const double value = train.row(row)[column]; std::isnan(value))
            has_gaps = true;
          else
            values.insert(value);
      for (int gaps_right = 0; gaps_right <= has_gaps; ++gaps_right) {
        for (const double last_left : values) {
          std::vector<Part> children;
          for (const Part& rows : nodes)
            for (Part& side : cut(rows, {column, last_left, gaps_right == 1})) children.push_back(std::move(side));
          double sum = 0;
          for (const Part& rows : children) sum += worth(rows);
          if (sum <= best) continue;
          best = sum;
          best_children = children;
        }
      }
    }
    if (best_children.size() == nodes.size()) {
      for (const Part& rows : nodes) {
        const auto [g, h] = derivatives(rows);
        for (const std::size_t row : rows) margins[row] -= 0.3 * g / (h + lambda);
      }
    } else if (symmetric) {
      grow(best_children, depth - 1, true);
    } else {
      for (const Part& side : best_children) grow({side}, depth - 1);
    }
  }
};

TEST_CASE("boosted-trees equals brute-force Newton boosting, with ties, weights and every width of table") {
  for (std::uint64_t seed = 1; seed <= 14; ++seed) {
    CAPTURE(seed);
    trees::Draws draws(seed);
    const std::size_t rows = 40 + draws.below(60);
    Cases train = cases(rows, 10 + draws.below(20), seed, seed % 3 == 0 ? 6 : 0, seed);
    std::array<double, 2> classes{};
    for (std::size_t i = 0; i < rows; ++i)
      classes[train.labels[i]] += train.weights[i] = 1 + static_cast<double>(draws.below(10000)) / 1000;
    NewtonBoosting slow{train, std::array{0.0, 1.0, 20.0}[draws.below(3)], std::array{0.5, 8.0}[draws.below(2)],
                        std::vector(rows, std::log(classes[1] / classes[0]))};
    NewtonBoosting::Part all(rows);
    std::iota(all.begin(), all.end(), 0);
    for (int round = 0; round < 3; ++round) slow.grow({all}, 3);

    const Values values{
        {"rounds", 3}, {"max_depth", 3}, {"lambda", slow.lambda}, {"min_child_weight", slow.min_child_weight}};
    const std::vector<double> found = Fitted("boosted-trees", train, values).score(train);
    for (std::size_t i = 0; i < rows; ++i) CHECK(found[i] == doctest::Approx(slow.margins[i]).epsilon(1e-4));
  }
}

TEST_CASE("with more classes, each in turn takes a brute-force Newton step on the softmax loss") {
  for (const std::size_t classes : {3, 6}) {
    Cases train = class_cases(90, classes, 3, 0, classes);
    trees::Draws draws(1);
    std::vector<double> base(classes);
    for (std::size_t i = 0; i < train.size(); ++i) base[train.labels[i]] += train.weights[i] = 1 + 9 * draws.uniform();
    const double total = std::accumulate(base.begin(), base.end(), 0.0);
    for (double& share : base) share = std::log(share / total);
    std::vector scores(train.size(), base);
    NewtonBoosting::Part all(train.size());
    std::iota(all.begin(), all.end(), 0);
    for (std::size_t turn = 0; turn < 3 * classes; ++turn) {
      const std::size_t k = turn % classes;
      Cases two = train;
      NewtonBoosting slow{two, 1, 1, {}};
      for (std::size_t i = 0; i < train.size(); ++i) {
        two.labels[i] = train.labels[i] == k;
        double sum = 0;
        for (const double score : scores[i]) sum += std::exp(score);
        const double p = std::exp(scores[i][k]) / sum;
        slow.margins.push_back(std::log(p / (1 - p)));
      }
      const std::vector<double> before = slow.margins;
      slow.grow({all}, 2);
      for (std::size_t i = 0; i < train.size(); ++i) scores[i][k] += slow.margins[i] - before[i];
    }
    const std::vector<double> found =
        Fitted("boosted-trees", train, {{"rounds", 3}, {"max_depth", 2}}).score(train, classes);
    for (std::size_t i = 0; i < found.size(); ++i)
      CHECK(found[i] == doctest::Approx(scores[i / classes][i % classes]).epsilon(1e-4));
  }
}

TEST_CASE("symmetric trees equal brute force, and send gaps to the better side") {
  namespace gradient = trees::gradient;
  for (std::uint64_t seed = 1; seed <= 8; ++seed) {
    CAPTURE(seed);
    trees::Draws draws(seed);
    Cases train = cases(120, 40, 3, 5, seed);
    std::array<double, 2> classes{};
    for (std::size_t i = 0; i < train.size(); ++i) {
      classes[train.labels[i]] += train.weights[i] = 1 + draws.uniform();
      if (draws.below(train.labels[i] != 0 ? 3 : 9) == 0) train.x[3 * i] = NAN;
      if (draws.below(train.labels[i] != 0 ? 9 : 3) == 0) train.x[3 * i + 2] = NAN;
    }
    NewtonBoosting slow{train, 1, 0.5, std::vector(train.size(), std::log(classes[1] / classes[0]))};
    NewtonBoosting::Part all(train.size());
    std::iota(all.begin(), all.end(), 0);

    const gradient::Examples examples = examples_of(train);
    const gradient::Basis basis(examples);
    const gradient::Part part = gradient::all_rows_learn(examples);
    gradient::Workspace work;
    const gradient::Weights weights(examples);
    gradient::Member member(examples, weights, part, basis.binned_for(examples, part, draws), {}, seed);
    for (int round = 0; round < 3; ++round) {
      slow.grow({all}, 4, true);
      member.add_round({.max_depth = 4, .symmetric = true, .lambda = 1, .least_second = 0.5}, 0.3, work);
    }
    std::vector<double> found(train.size());
    gradient::ensemble_of(member.trees, basis.features, 1).score(examples.rows.values, found);
    for (std::size_t i = 0; i < found.size(); ++i)
      CHECK(found[i] == doctest::Approx(slow.margins[examples.groups[i]]).epsilon(1e-4));
  }
}

TEST_CASE("on a long table, rounding the derivatives of well-fitted rows leaves the scores near brute force") {
  Cases train = cases(20000, 1, 2, 0, 1);
  std::array<double, 2> classes{};
  for (std::size_t i = 0; i < train.size(); ++i) {
    train.x[2 * i] = i % 101 == 0;
    train.x[2 * i + 1] = i % 2 == 0;
    train.labels[i] = i % 101 == 0 && i % 6 < 3;
    // The rows that are hard to fit weigh little, so that the mean derivative is small.
    classes[train.labels[i]] += train.weights[i] = i % 101 == 0 ? 1.0 / 32 : 1;
  }
  NewtonBoosting slow{train, 1, 0, std::vector(train.size(), std::log(classes[1] / classes[0]))};
  NewtonBoosting::Part all(train.size());
  std::iota(all.begin(), all.end(), 0);
  for (int round = 0; round < 20; ++round) slow.grow({all}, 2);
  const std::vector<double> found =
      Fitted("boosted-trees", train, {{"rounds", 20}, {"max_depth", 2}, {"min_child_weight", 0}}).score(train);
  double worst = 0;
  for (std::size_t i = 0; i < train.size(); ++i) worst = std::max(worst, std::abs(found[i] - slow.margins[i]));
  CHECK(worst < 0.02);
  CHECK(worst > 1e-4);  // so some rows were rounded
}

TEST_CASE("a value's bin counts the thresholds below it, and a column fills its byte") {
  Cases train = cases(50000, 300, 3, 0, 1);
  for (std::size_t i = 0; i < train.size(); ++i) {
    train.x[3 * i + 1] = 1e9 + static_cast<double>(i % 256);  // which single precision cannot tell apart
    train.x[3 * i + 2] = std::max(train.x[3 * i + 2], 0.5);
  }
  const trees::Rows rows = examples_of(train).rows;
  std::size_t wrong = 0;
  for (std::size_t column = 0; column < 3; ++column) {
    const trees::gradient::Feature feature = trees::gradient::number_feature(rows, column);
    CHECK(std::set(feature.steps.begin(), feature.steps.end()).size() == 255);
    trees::gradient::Bins bins(rows.size());
    feature.find_bins(rows.values, bins.data());
    for (std::size_t i = 0; i < rows.size(); ++i)
      wrong += bins[i] != std::ranges::lower_bound(feature.steps, rows.values[i][column]) - feature.steps.begin();
  }
  CHECK(wrong == 0);
}

TEST_CASE("a category's indicators share a byte, and boosting on them equals brute force") {
  constexpr std::size_t columns = 9;
  Cases train = cases(1800, 300, columns, 4, 1);
  trees::Draws draws(1);
  std::array<double, 2> classes{};
  for (std::size_t i = 0; i < train.size(); ++i) {
    const std::size_t level = 2 + draws.below(train.labels[i] != 0 ? 4 : 7);
    for (std::size_t column = 2; column < columns; ++column) train.x[i * columns + column] = column == level ? 1 : 0;
    classes[train.labels[i]] += train.weights[i] = 1 + static_cast<double>(draws.below(10000)) / 1000;
  }
  const trees::gradient::Examples examples = examples_of(train);
  CHECK(trees::gradient::Basis(examples).binned_for(examples, {}, draws)[0].bundles.size() == 3);

  NewtonBoosting slow{train, 1, 1, std::vector(train.size(), std::log(classes[1] / classes[0]))};
  NewtonBoosting::Part all(train.size());
  std::iota(all.begin(), all.end(), 0);
  for (int round = 0; round < 2; ++round) slow.grow({all}, 3);
  const std::vector<double> found = Fitted("boosted-trees", train, {{"rounds", 2}, {"max_depth", 3}}).score(train);
  for (std::size_t i = 0; i < train.size(); ++i) CHECK(found[i] == doctest::Approx(slow.margins[i]).epsilon(1e-4));
}

}  // namespace
}  // namespace skewbench::testing
