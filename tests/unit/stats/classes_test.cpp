// More than two classes, and row weights.
#include <doctest/doctest.h>

#include <cmath>
#include <map>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/random.hpp"
#include "core/text.hpp"
#include "stats/averages.hpp"
#include "stats/bootstrap.hpp"
#include "stats/calibration.hpp"
#include "stats/thresholds.hpp"
#include "support.hpp"

namespace skewbench::stats {
namespace {

doctest::Approx about(double value, double tolerance = 1e-12) { return doctest::Approx(value).epsilon(tolerance); }

std::vector<std::vector<std::string>> csv_rows(const std::string& name) {
  const std::string text = core::read_file(testing::source_file("tests/unit/stats/" + name));
  std::vector<std::vector<std::string>> rows;
  for (const std::string& line : core::split(core::trim(text), '\n'))
    rows.push_back(core::split(core::trim(line), ','));
  rows.erase(rows.begin());
  return rows;
}

struct Drawn {
  std::size_t classes = 2;
  std::vector<double> scores{};
  core::Labels labels{};
  std::vector<double> weights{};
  std::vector<double> chances{};

  ScoredRows rows() const { return {scores, labels, 0, chances, weights}; }

  // Each row so many times, without weights.
  Drawn repeated(std::span<const double> times) const {
    const std::size_t width = core::score_width(classes);
    Drawn all{classes};
    for (std::size_t row = 0; row < labels.size(); ++row)
      for (int copy = 0; copy < times[row]; ++copy) {
        all.labels.push_back(labels[row]);
        all.scores.insert(all.scores.end(), scores.begin() + row * width, scores.begin() + (row + 1) * width);
      }
    all.chances = core::Calibrator().probabilities(all.scores, classes);
    return all;
  }
};

// True log-odds with many ties, in which each class is rarer than the last. The weights are 0 to 3.
Drawn draw_rows(std::size_t classes, std::size_t count, std::uint64_t seed) {
  core::Random random(seed);
  Drawn all{classes};
  const std::size_t width = core::score_width(classes);
  for (std::size_t i = 0; i < count * width; ++i) all.scores.push_back(random.index(9) / 2.0 - 2 - 1.0 * (i % width));
  all.chances = core::Calibrator().probabilities(all.scores, classes);
  for (std::size_t row = 0; row < count; ++row) {
    double left = random.uniform();
    std::size_t label = 0;
    while (label + 1 < classes && (left -= width == 1 ? 1 - all.chances[row] : all.chances[row * width + label]) > 0)
      ++label;
    all.labels.push_back(label);
    all.weights.push_back(random.index(4));
  }
  return all;
}

std::vector<Metric> metrics_for(std::size_t classes) {
  std::vector<Metric> all;
  for (const char* one : {"gmean", "gmean@0.001", "balanced_accuracy", "f1", "ap", "auc", "mcc", "cba", "log_loss",
                          "brier", "tpr", "fpr", "tpr@10%", "precision@7", "recall@7", "recall@30%", "cost@5"})
    if (classes == 2 || !needs_two_classes(parse_metric(one))) all.push_back(parse_metric(one));
  return all;
}

TEST_CASE("the metrics of four classes equal scikit-learn's and imbalanced-learn's") {
  Drawn given{4};
  for (const auto& row : csv_rows("four-classes.csv")) {
    given.labels.push_back(row[0][0] - 'a');
    for (std::size_t k = 1; k <= 4; ++k) given.scores.push_back(std::log(std::max(std::stod(row[k]), 1e-300)));
  }
  given.chances = core::Calibrator().probabilities(given.scores, 4);
  std::map<std::string, double> expected;
  for (const auto& row : csv_rows("four-classes-expected.csv")) expected[row[0]] = std::stod(row[1]);
  const std::map<std::string, std::string> names{
      {"gmean", "gmean"}, {"balanced_accuracy", "average_accuracy"}, {"f1", "macro_f1"},
      {"auc", "mauc"},    {"ap", "macro_average_precision"},         {"mcc", "mcc"},
      {"brier", "brier"}, {"cba", "class_balance_accuracy"},         {"log_loss", "log_loss"}};
  for (const auto& [ours, theirs] : names)
    CHECK(measure_rows(parse_metric(ours), given.rows()) == about(expected.at(theirs)));
  CHECK(confusion_matrix(given.rows()).cells == std::vector<double>{19, 5, 6, 1, 3, 13, 0, 0, 2, 0, 5, 1, 2, 2, 0, 1});
}

TEST_CASE("a class without rows is not judged, and one that is never found makes the G-mean 0") {
  const std::vector<double> scores{1, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1};
  const auto got = [&](const char* name, const core::Labels& labels) {
    return measure_rows(parse_metric(name), {scores, labels});
  };
  CHECK(got("gmean", {0, 0, 1, 1}) == about(std::sqrt(0.5)));
  CHECK(got("f1", {0, 0, 1, 1}) == about((1 + 2.0 / 3) / 2));
  CHECK(got("gmean", {0, 2, 1, 1}) == 0);
  CHECK(got("gmean@0.001", {0, 2, 1, 1}) == about(std::cbrt(0.5 * 0.001)));
  CHECK_THROWS_WITH_AS(got("tpr@1%", {0, 0, 1, 1}), doctest::Contains("tpr@1% needs two classes"), core::Refusal);
}

TEST_CASE("recall in the top rows shares the places of rows that tie") {
  const std::vector<double> scores{5, 4, 3, 3, 3, 2, 1, 0};
  const core::Labels labels{1, 0, 1, 0, 0, 1, 0, 1};
  CHECK(measure_rows(parse_metric("recall@2"), {scores, labels}) == 0.25);
  CHECK(measure_rows(parse_metric("recall@50%"), {scores, labels}) == about((1 + 2.0 / 3) / 4));
  CHECK(measure_rows(parse_metric("recall@100"), {scores, labels}) == 1);
  CHECK(best_threshold(parse_metric("recall@25%"), scores, labels) == 3.5);
  const std::vector<double> eighths(8, 0.125);
  CHECK(measure_rows(parse_metric("recall@25%"), {.scores = scores, .labels = labels, .weights = eighths}) == 0.25);
}

TEST_CASE("whole-number weights give what repeated rows give") {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const Drawn light = draw_rows(2 + seed % 2 * 2, 60, seed);
    const Drawn heavy = light.repeated(light.weights);
    for (const Metric metric : metrics_for(light.classes)) {
      CHECK(measure_rows(metric, light.rows()) == about(measure_rows(metric, heavy.rows())));
      if (light.classes == 2)
        CHECK(best_threshold(metric, light.scores, light.labels, light.weights) ==
              best_threshold(metric, heavy.scores, heavy.labels));
    }
    if (light.classes > 2)
      CHECK(best_offsets(Metric::f1, light.scores, light.labels, light.weights) ==
            best_offsets(Metric::f1, heavy.scores, heavy.labels));
    for (const Calibration kind : {Calibration::sigmoid, Calibration::isotonic, Calibration::if_needed}) {
      const auto chances = [&](const Drawn& from) {
        return calibrate(kind, from.scores, from.labels, from.weights)
            .value()
            .probabilities(light.scores, light.classes);
      };
      CHECK(brier(chances(light), light.labels) == about(brier(chances(heavy), light.labels), 1e-7));
    }
  }
}

TEST_CASE("a calibrator mends shifted log-odds of three classes, and leaves true ones") {
  Drawn given = draw_rows(3, 2000, 1);
  CHECK(calibrate(Calibration::if_needed, given.scores, given.labels).value().by_class.empty());
  for (std::size_t i = 0; i < given.scores.size(); ++i) given.scores[i] = 2 * (given.scores[i] + i % 3);
  const auto loss = [&](const core::Calibrator& map) {
    return log_loss(map.probabilities(given.scores, 3), given.labels);
  };
  const double best = log_loss(given.chances, given.labels);
  CHECK(loss({}) > best + 0.2);
  for (const Calibration kind : {Calibration::sigmoid, Calibration::isotonic, Calibration::if_needed})
    CHECK(loss(calibrate(kind, given.scores, given.labels).value()) < best + 0.02);
}

TEST_CASE("tuned offsets do as well on new rows as Bayes' rule, wherever the scores start") {
  const Metric balanced = parse_metric("balanced_accuracy");
  Drawn inner = draw_rows(4, 1500, 1);
  Drawn later = draw_rows(4, 4000, 2);
  std::vector<double> bayes;
  for (const double size : class_weights(later.labels, {}, 4)) bayes.push_back(-std::log(size));
  const auto merit = [&](const std::vector<double>& offsets) {
    return measure_rows(balanced, {.scores = later.scores, .labels = later.labels, .offsets = offsets});
  };
  const double best = merit(bayes);
  for (int start = 0; start < 2; ++start) {
    CHECK(merit({}) < best - 0.05);
    CHECK(merit(best_offsets(balanced, inner.scores, inner.labels)) > best - 0.02);
    for (Drawn* one : {&inner, &later})
      for (std::size_t i = 1; i < one->scores.size(); i += 4) one->scores[i] += 3;
  }
}

TEST_CASE("the offsets do not give up a large class for one row of a tiny one") {
  std::vector<double> scores;
  core::Labels labels;
  for (int row = 0; row < 101; ++row) {
    labels.push_back(row / 50);
    scores.insert(scores.end(), {row < 50 ? 40.0 : 0, row < 50 ? 0 : 40.0, row == 100 ? 5.5 : row % 50});
  }
  const std::vector<double> offsets = best_offsets(Metric::gmean, scores, labels);
  CHECK(confusion_matrix({.scores = scores, .labels = labels, .offsets = offsets}).at(1, 1) >= 40);
}

TEST_CASE("each resample of four weighted classes has the metrics of the rows that it drew") {
  const Drawn given = draw_rows(4, 50, 3);
  const std::vector<Metric> metrics = metrics_for(4);
  const auto values = bootstrap(metrics, given.rows(), 7);
  core::Random random(7);
  for (std::size_t resample = 0; resample < 10; ++resample) {
    std::vector<double> times(50);
    for (std::uint8_t label = 0; label < 4; ++label) {
      core::Rows members;
      for (std::uint32_t row = 0; row < 50; ++row)
        if (given.labels[row] == label) members.push_back(row);
      for (std::size_t i = 0; i < members.size(); ++i) {
        const std::uint32_t row = members[random.uniform() * members.size()];
        times[row] += given.weights[row];
      }
    }
    for (std::size_t m = 0; m < metrics.size(); ++m)
      CHECK(values[m][resample] == about(measure_rows(metrics[m], given.repeated(times).rows())));
  }
}

TEST_CASE("rows that are copied within their group are worth no more than one") {
  Drawn given = draw_rows(2, 40, 4);
  given.weights.clear();
  const Drawn copied = given.repeated(std::vector<double>(40, 4));
  std::vector<std::uint32_t> groups(160);
  for (std::uint32_t row = 0; row < 160; ++row) groups[row] = row / 4;
  const auto spread = [](const Drawn& one, std::span<const std::uint32_t> of_row) {
    return standard_deviation(bootstrap({&Metric::auc, 1}, one.rows(), 1, {of_row})[0]);
  };
  CHECK(spread(copied, groups) == about(spread(given, {})));
  CHECK(spread(copied, {}) < 0.6 * spread(given, {}));
}

}  // namespace
}  // namespace skewbench::stats
