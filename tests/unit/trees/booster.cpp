// What boosted-trees does by default: held-out rows, categories, constraints, and a true log-odds.
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <skewbench/numerics/simd.hpp>

#include "fitting.hpp"
#include "trees/gradient/categories.hpp"
#include "trees/gradient/monotone.hpp"
#include "trees/gradient/passes.hpp"

namespace skewbench::testing {
namespace {

namespace gradient = trees::gradient;
using gradient::Role;

// Numbers run from -1 to 1, and each label is drawn with the log-odds that `truth` gives its row.
template <class Truth>
Cases drawn(std::size_t rows, const std::vector<std::size_t>& levels, std::uint64_t seed, Truth truth) {
  trees::Draws draws(seed);
  Cases made{levels.size(), {}, {}, std::vector<double>(rows, 1), levels};
  for (std::size_t i = 0; i < rows; ++i) {
    for (const std::size_t count : levels)
      made.x.push_back(count > 0 ? static_cast<double>(draws.below(count)) : 2 * draws.uniform() - 1);
    made.labels.push_back(draws.uniform() < 1 / (1 + std::exp(-truth(&made.x[i * levels.size()]))));
  }
  return made;
}

// The mean distance of the scores of new rows from their true log-odds.
template <class Truth>
double error_on_new_rows(Fitted& model, const Cases& train, Truth truth) {
  const Cases test = drawn(500, train.levels, 99, truth);
  const std::vector<double> scores = model.score(test);
  double sum = 0;
  for (std::size_t i = 0; i < test.size(); ++i) sum += std::abs(scores[i] - truth(test.row(i)));
  return sum / 500;
}

// 1 or -1, with no pattern.
double coin(double number) { return trees::Draws(static_cast<std::uint64_t>(number)).below(2) == 0 ? 1 : -1; }

double mixed_truth(const double* row) { return -1 + 2 * row[0] + coin(20 * row[2] + row[3]) + coin(row[4]); }

Cases mixed_cases(std::size_t rows) {
  Cases train = drawn(rows, {0, 0, 20, 20, 6}, 1, mixed_truth);
  for (std::size_t i = 0; i < train.x.size(); i += 23) train.x[i] = NAN;
  return train;
}

TEST_CASE("the default score is the true log-odds, and a weight shifts it by its logarithm") {
  const auto truth = [](const double* row) { return -2 + 1.5 * row[0] + (row[1] > 0 ? 1 : 0); };
  Cases train = drawn(8000, {0, 0, 0}, 1, truth);
  Fitted plain("boosted-trees", train);
  CHECK(error_on_new_rows(plain, train, truth) < 0.2);
  for (std::size_t i = 0; i < train.size(); ++i) train.weights[i] = train.labels[i] != 0 ? 5e-9 : 1e-9;
  Fitted weighted("boosted-trees", train);
  CHECK(error_on_new_rows(weighted, train, [&](const double* row) { return truth(row) + std::log(5); }) < 0.2);
}

TEST_CASE("labels that are noise leave the scores at the base rate, whatever the categories") {
  const auto truth = [](const double*) { return -2.0; };
  const Cases train = drawn(3000, {0, 3000, 500, 40, 5}, 1, truth);
  Fitted model("boosted-trees", train);
  CHECK(error_on_new_rows(model, train, truth) < 0.15);
}

TEST_CASE("one cut parts a set of levels from the rest") {
  const auto truth = [](const double* row) { return std::set<double>{1, 4, 6, 7}.contains(row[0]) ? 30.0 : -30.0; };
  const Cases train = drawn(300, {9}, 1, truth);
  const Values stump{{"rounds", 1}, {"max_depth", 1}, {"eta", 1}};
  const std::vector<double> scores = Fitted("boosted-trees", train, stump).score(train);
  for (std::size_t i = 0; i < train.size(); ++i) CHECK((scores[i] > 0) == (train.labels[i] != 0));
}

TEST_CASE("a cross is learnt where neither of its categories says anything, and a new level counts for nothing") {
  const auto truth = [](const double* row) { return 2 * coin(25 * row[0] + row[2]); };
  const Cases train = drawn(8000, {25, 25, 25}, 1, truth);
  Fitted model("boosted-trees", train);
  CHECK(error_on_new_rows(model, train, truth) < 0.8);
  Cases unseen = drawn(50, train.levels, 2, truth);
  for (std::size_t i = 0; i < unseen.size(); ++i) unseen.x[3 * i] = i % 2 == 0 ? SB_UNSEEN_LEVEL : NAN;
  for (const double score : model.score(unseen)) CHECK(std::abs(score) < 1);
}

TEST_CASE("a gap that training never had counts as the median") {
  const auto truth = [](const double* row) { return std::abs(row[0]) < 0.5 ? 30.0 : -30.0; };
  Cases train = drawn(200, {0}, 1, truth);
  Fitted model("boosted-trees", train);
  train.x[0] = NAN;
  CHECK(model.score(train)[0] > 2);
}

// Groups of 4 rows, of which the last is added. Times run against the groups' numbers.
gradient::Examples grouped(const Cases& train, bool timed) {
  gradient::Examples examples = examples_of(train);
  for (std::size_t row = 0; row < examples.size(); ++row) {
    examples.added[row] = examples.groups[row] % 4 == 3;
    examples.groups[row] /= 4;
    if (timed) examples.times.push_back(-static_cast<double>(examples.groups[row]));
  }
  return examples;
}

TEST_CASE("no group both learns and judges, no added row judges, and with times only later rows do") {
  const Cases train = cases(400, 60, 1, 0, 1);
  for (const bool timed : {false, true}) {
    const gradient::Examples examples = grouped(train, timed);
    trees::Draws draws(1);
    const std::vector<gradient::Part> parts = gradient::hold_out(examples, draws);
    CHECK(parts.size() == 8);
    for (const auto& [roles, votes] : parts) {
      std::map<Role, std::set<std::uint32_t>> groups;
      for (std::size_t row = 0; row < roles.size(); ++row) {
        groups[roles[row]].insert(examples.groups[row]);
        CHECK_FALSE((roles[row] == Role::judge && examples.added[row] != 0));
      }
      for (const std::uint32_t group : groups[Role::judge]) CHECK_FALSE(groups[Role::learn].contains(group));
      if (timed) CHECK(votes == (groups[Role::learn].size() == 100));
      if (timed && !votes) CHECK(*groups[Role::judge].rbegin() < *groups[Role::learn].begin());
    }
  }
}

TEST_CASE("among plain rows, copies and appended synthetic rows do not lure boosting into learning noise") {
  const auto noise = [](const double*) { return -2.0; };
  for (const bool copies : {true, false}) {
    CAPTURE(copies);
    Cases train = drawn(1000, {0, 0, 0, 0, 0}, 1, noise);
    train.levels.clear();
    const Cases real = train;
    for (std::size_t i = 0; i < real.size(); ++i) {
      for (int child = 1; child <= 6 && real.labels[i] != 0; ++child) {
        std::vector<double> row(real.row(i), real.row(i + 1));
        if (!copies) row[child % 5] += 0.01 * child;
        // Copies go first, where no sampler's run is looked for.
        train.x.insert(copies ? train.x.begin() : train.x.end(), row.begin(), row.end());
        train.labels.insert(copies ? train.labels.begin() : train.labels.end(), 1);
      }
    }
    train.weights.resize(train.size(), 1);
    // The classes are now about even, and nothing tells them apart.
    Fitted model("boosted-trees", train);
    CHECK(error_on_new_rows(model, drawn(0, {0, 0, 0, 0, 0}, 1, noise), [](const double*) { return 0.0; }) < 0.5);
  }
}

TEST_CASE("plain rows that repeat because their columns are coarse are still learnt in full") {
  const auto truth = [](const double* row) { return row[0] == row[1] ? 2.0 : -2.0; };
  const Cases coarse = drawn(2000, {2, 2}, 1, truth);
  Fitted model("boosted-trees", {coarse.columns, coarse.x, coarse.labels, coarse.weights});
  CHECK(error_on_new_rows(model, coarse, truth) < 0.3);
}

TEST_CASE("with one positive nothing can be held out, and the user is told") {
  Fitted model("boosted-trees", cases(50, 1, 2, 0, 1));
  CHECK(model.said.starts_with("a class has too few rows or groups"));
}

TEST_CASE("a training row's rate and count know nothing of its own group, of added rows or of held-out labels") {
  Cases train = cases(400, 100, 3, 0, 1);
  train.levels = {100, 101, 101};
  gradient::Examples examples = grouped(train, false);
  trees::Draws draws(1);
  const gradient::Part part = gradient::hold_out(examples, draws).at(0);
  const gradient::Sequence sequence(examples, draws);
  // Each group has a level of its own. In two further columns the added or the held-out rows share one.
  for (std::size_t row = 0; row < examples.size(); ++row) {
    double* values = &train.x[examples.rows.values[row] - train.x.data()];
    values[0] = examples.groups[row];
    values[1] = examples.added[row] != 0 ? 100 : values[0];
    values[2] = part.roles[row] == Role::judge ? 100 : values[0];
  }
  for (const std::uint32_t column : {0, 1, 2}) {
    CAPTURE(column);
    const gradient::Cells cells = gradient::cells_of(examples, column);
    const std::uint8_t unknown = gradient::rate_feature(examples, cells, 1).bin_of_step.back();
    const gradient::Bins rates = gradient::training_rates(examples, cells, 1, sequence, part);
    const gradient::Bins counts = gradient::training_counts(examples, cells, sequence);
    for (std::size_t row = 0; row < examples.size(); ++row) {
      if (part.roles[row] != Role::none) CHECK(rates[row] == unknown);
      if (column < 2) CHECK(counts[row] == 0);
    }
  }
}

TEST_CASE("drawn rows weigh as much as all rows do, and a row that does not learn is never drawn") {
  std::vector<float> weights(40000, 1);
  std::vector<float> odds(weights.size());
  trees::Draws draws(1);
  std::ranges::generate(odds, [&] { return static_cast<float>(0.05 + draws.uniform()); });
  std::vector roles(weights.size(), gradient::Role::learn);
  std::fill_n(roles.begin(), 10000, gradient::Role::judge);
  gradient::Drawn drawn;
  gradient::draw_rows({weights, odds.data()}, roles.data(), 1, 0.9F, 7, drawn);
  CHECK(drawn.rows.size() < 12000);
  CHECK(drawn.rows.front() >= 10000);
  CHECK(std::accumulate(drawn.weights.begin(), drawn.weights.end(), 0.0) == doctest::Approx(30000).epsilon(0.03));
}

TEST_CASE("a monotone column never moves the score the other way, whatever the data say") {
  const auto truth = [](const double* row) {
    return 2 * std::sin(5 * row[0]) + 3 * row[0] * row[1] + coin(row[2]) * row[1];
  };
  for (std::uint64_t seed = 1; seed <= 6; ++seed) {
    CAPTURE(seed);
    Cases train = drawn(600, {0, 0, 5}, seed, truth);
    for (std::size_t i = 0; i < train.x.size() && seed % 3 == 0; i += 7) train.x[i] = NAN;
    Fitted model("boosted-trees", train, seed % 2 == 0 ? Values{{"rounds", 30}} : Values(), "+a -b");
    for (const std::size_t column : {0, 1}) {
      Cases rows = train;
      std::vector<std::vector<double>> scores;
      for (int step = -10; step <= 10; ++step) {
        for (std::size_t i = 0; i < rows.size(); ++i) rows.x[3 * i + column] = (column == 0 ? 0.1 : -0.1) * step;
        scores.push_back(model.score(rows));
      }
      for (std::size_t i = 1; i < scores.size(); ++i)
        CHECK(std::ranges::equal(scores[i - 1], scores[i], std::less_equal()));
      CHECK(scores.front() != scores.back());
    }
  }
}

TEST_CASE("monotone finds names with spaces and signs, and refuses what it cannot place") {
  const std::vector<std::string> names{"a", "a -b", "b", "net income", "town"};
  const std::vector<std::size_t> levels{0, 0, 0, 0, 3};
  const auto read = [&](const char* text) { return gradient::read_directions(text, names, levels); };
  CHECK(read(" -net income  +a ") == std::vector{1, 0, 0, -1, 0});
  CHECK(read("+a -b -b") == std::vector{0, 1, -1, 0, 0});
  for (const char* text : {"a", "+net", "+a b", "+a+b", "+"})
    CHECK_THROWS_WITH(read(text), doctest::Contains("The columns are a,"));
  CHECK_THROWS_WITH(read("+town"), doctest::Contains("is a category"));
  CHECK_THROWS_WITH(read("+b -b"), doctest::Contains("twice"));
}

TEST_CASE("a raw model is the same at every SIMD level and with any threads, and scores a row alone as among others") {
  const Cases train = mixed_cases(4200);  // enough for the trees to get shortcuts
  const auto outcome = [&](std::size_t threads) {
    Fitted::extension<sb_threads>("boosted-trees", SB_THREADS).allow(threads);
    Fitted model("boosted-trees", train, {{"eta", 0.5}}, "+a");
    return std::pair(model.save(), model.score(train));
  };
  const auto threaded = outcome(3);
  for (const std::string& level : numerics::simd_levels()) {
    CAPTURE(level);
    numerics::set_simd_level(level);
    CHECK((outcome(1) == threaded));
  }
  numerics::set_simd_level("");
  Fitted loaded("boosted-trees", threaded.first);
  for (std::size_t i = 0; i < 50; ++i)
    CHECK(loaded.score({5, {train.row(i), train.row(i + 1)}, {0}, {1}})[0] == threaded.second[i]);
}

TEST_CASE("a raw model with a changed byte is refused or gives finite scores") {
  const Cases train = drawn(60, {0, 4, 17}, 1, [](const double* row) { return row[0] + 2 * coin(row[1] + row[2]); });
  const std::string saved = Fitted("boosted-trees", train, {{"rounds", 3}, {"max_depth", 2}}).save();
  for (std::size_t i = 0; i < saved.size(); ++i) {
    for (const int flip : {1, 64, 255}) {
      std::string damaged = saved;
      damaged[i] = static_cast<char>(damaged[i] ^ flip);
      try {
        const std::vector<double> scores = Fitted("boosted-trees", damaged).score(train);
        CHECK(std::ranges::all_of(scores, [](double score) { return std::isfinite(score); }));
      } catch (const std::runtime_error& error) {
        CHECK(std::string_view(error.what()).find("model") != std::string_view::npos);
      }
    }
  }
}

}  // namespace
}  // namespace skewbench::testing
