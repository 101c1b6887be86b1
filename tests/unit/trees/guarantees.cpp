// What holds for all the methods: the same bits everywhere, odd tables, and damaged models.
#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <skewbench/numerics/simd.hpp>

#include "fitting.hpp"
#include "trees/ensembles.hpp"
#include "trees/sorter.hpp"

namespace skewbench::testing {
namespace {

constexpr std::array methods{"tree",       "forest",        "balanced-forest", "adaboost",     "rusboost",
                             "smoteboost", "easy-ensemble", "self-paced",      "boosted-trees"};

// A method ignores those that are not its own.
const Values small{{"trees", 5}, {"members", 4}, {"rounds", 6}};

bool all_finite(const std::vector<double>& scores) {
  return std::ranges::all_of(scores, [](double score) { return std::isfinite(score); });
}

bool is_refused(const char* method, const std::string& saved) {
  try {
    const Fitted model(method, saved);
    return false;
  } catch (const std::runtime_error&) {
    return true;
  }
}

TEST_CASE("a model and its scores are the same at every SIMD level and with any number of threads") {
  Values limited = small;
  limited["min_leaf"] = 3;
  // Many positives make more runs than bins; with few, a balanced member bins its own rows.
  for (const auto& [positives, values] : {std::pair{3000, small}, {40, small}, {3000, limited}}) {
    const Cases train = cases(12000, positives, 5, 0, 1);
    for (const std::string_view method : methods) {
      CAPTURE(method);
      const auto outcome = [&, &given = values](std::size_t threads) {
        Fitted::extension<sb_threads>(method, SB_THREADS).allow(threads);
        Fitted model(method, train, given);
        return std::pair(model.save(), model.score(train));
      };
      const auto threaded = outcome(3);
      for (const std::string& level : numerics::simd_levels()) {
        CAPTURE(level);
        numerics::set_simd_level(level);
        CHECK((outcome(1) == threaded));
      }
      numerics::set_simd_level("");
    }
  }
}

TEST_CASE("keys compare as their values do, also where runs must share bins") {
  Cases train = cases(20000, 9000, 2, 0, 1);
  for (std::size_t i = 0; i < train.x.size(); i += 3) train.x[i] = std::array{0.0, -0.0, 1e300, -1e-310}[i % 4];
  trees::Rows rows{2};
  for (std::size_t i = 0; i < train.size(); ++i) rows.add(train.row(i), i < 11000 ? 0 : 1);
  const trees::Table table(rows, true, 1);
  for (const std::size_t column : {0, 1}) {
    std::vector<std::pair<double, trees::Key>> cells(rows.size());
    for (std::size_t i = 0; i < rows.size(); ++i) cells[i] = {train.row(i)[column], table.keys(column)[i]};
    std::ranges::sort(cells);
    const auto disagree = [](const auto& a, const auto& b) { return (a.first < b.first) != (a.second < b.second); };
    CHECK((std::ranges::adjacent_find(cells, disagree) == cells.end()));
    CHECK(table.bins(column) == (cells.back().second >> trees::rank_bits) + 1);
    CHECK(table.bins(column) > trees::most_bins / 2);
  }
}

TEST_CASE("a column's bins do not depend on the order of its rows, which decides the value that is left unsorted") {
  constexpr std::size_t each = 3000;
  Cases train = cases(2 * each, each, 1, 0, 1);
  for (const std::size_t first : {std::size_t{0}, each}) std::fill_n(&train.x[first], each / 3, 0.25);
  std::array<std::vector<trees::Key>, 2> found;
  for (const std::size_t turn : {0, 1}) {
    trees::Rows rows{1};
    const auto place = [&](std::size_t i) { return i / each * each + (i + turn * each / 3) % each; };
    for (std::size_t i = 0; i < train.size(); ++i) rows.add(train.row(place(i)), i / each);
    const trees::Table table(rows, false, 1);
    found[turn].resize(rows.size());
    for (std::size_t i = 0; i < rows.size(); ++i) found[turn][place(i)] = table.keys(0)[i];
  }
  CHECK((found[0] == found[1]));
}

TEST_CASE("a column is sorted whatever its size and spread") {
  trees::Draws draws(1);
  for (const std::size_t size : {1, 2, 33, 34, 1001, 9000}) {
    for (const double spread : {0.0, 1.0, 30.0, 709.0}) {
      std::vector<double> values(size);
      for (double& value : values)
        value = std::exp(spread * (2 * draws.uniform() - 1)) * (static_cast<double>(draws.below(3)) - 1);
      std::vector<std::uint32_t> rows(size);
      std::iota(rows.begin(), rows.end(), 0);
      trees::Sorter sorter(values);
      sorter.sort_rows(rows);
      CHECK(std::ranges::equal(sorter.sorted(), sorter.ascending(), {}, [&](auto entry) { return values[entry.row]; }));
      std::ranges::sort(values);
      CHECK(std::ranges::equal(values, sorter.ascending()));
    }
  }
}

TEST_CASE("with few positives, the balanced methods never bin the whole table") {
  const Cases train = cases(5000, 10, 3, 0, 1);
  const trees::Training training{examples_of(train).rows, train.weights, {}, 1, {}};  // asking it for a table throws
  CHECK(trees::balanced_forest(training, 100).size() == 100);
  CHECK(trees::self_paced(training, 50, 5).size() == 50);
  CHECK_FALSE(trees::rusboost(training, {}).empty());
  CHECK_FALSE(trees::easy_ensemble(training, 10, {}).empty());
  CHECK_THROWS(trees::forest(training, 1));
}

TEST_CASE("one row of either class is enough, beside constant columns and at any scale") {
  for (const std::string_view method : methods) {
    for (const std::uint8_t rare : {0, 1}) {
      for (const double size : {1.0, std::numeric_limits<double>::max(), std::numeric_limits<double>::denorm_min()}) {
        CAPTURE(method);
        CAPTURE(size);
        Cases train{30, std::vector<double>(600), std::vector<std::uint8_t>(20, 1 - rare),
                    std::vector<double>(20, size)};
        for (std::size_t i = 0; i < train.size(); ++i) train.x[i * 30 + 17] = i == 7 ? size : -size;
        train.labels[7] = rare;
        if (method == "boosted-trees" && size < 1) train.weights.assign(20, 1e-300);  // a cut must gain something
        const std::vector<double> scores =
            Fitted(method, train, {{"rounds", 50}, {"min_child_weight", 0}, {"lambda", 0}}).score(train);
        for (std::size_t i = 0; i < train.size(); ++i) CHECK((train.labels[i] != 0 ? scores[i] > 0 : scores[i] < 0));
      }
    }
  }
}

TEST_CASE("a row without weight is as good as absent, and a class without weight is refused") {
  const Cases train = cases(200, 40, 4, 0, 1);
  Cases longer = train;
  longer.x.resize(train.x.size() + 4, 0.1);
  longer.labels.push_back(1);
  longer.weights.push_back(0);
  Cases lopsided = train;
  std::ranges::copy(train.labels, lopsided.weights.begin());
  for (const std::string_view method : methods) {
    CHECK((Fitted(method, longer).save() == Fitted(method, train).save()));
    CHECK_THROWS_WITH(Fitted(method, lopsided), doctest::Contains("every class"));
  }
}

TEST_CASE("boosting that finds nothing says so, and scores 0") {
  Cases train = cases(40, 20, 2, 0, 1);
  std::ranges::fill(train.x, 1);
  for (const char* method : {"adaboost", "rusboost", "smoteboost", "easy-ensemble"}) {
    Fitted model(method, train);
    CHECK(model.said.starts_with("no tree did better than chance"));
    CHECK(Fitted(method, model.save()).score(train) == std::vector<double>(40, 0));
  }
}

TEST_CASE("a model that is cut short is refused, and one with a changed byte is refused or gives finite scores") {
  const Cases train = cases(40, 12, 3, 0, 1);
  for (const char* method : {"forest", "adaboost", "boosted-trees"}) {
    const std::string saved = Fitted(method, train, {{"trees", 2}, {"rounds", 3}, {"max_depth", 3}}).save();
    std::size_t refused = 0;
    std::size_t cuts_accepted = 0;
    for (std::size_t i = 0; i < saved.size(); ++i) {
      cuts_accepted += !is_refused(method, saved.substr(0, i));
      for (const int flip : {1, 2, 64, 255}) {
        std::string damaged = saved;
        damaged[i] = static_cast<char>(damaged[i] ^ flip);
        std::vector<double> scores;
        try {
          scores = Fitted(method, damaged).score(train);
        } catch (const std::runtime_error&) {
          ++refused;
        }
        CHECK(all_finite(scores));
      }
    }
    CHECK(cuts_accepted == (method == std::string_view("boosted-trees") ? 1 : 0));  // where an earlier format ends
    CHECK(refused > saved.size());
  }
}

}  // namespace
}  // namespace skewbench::testing
