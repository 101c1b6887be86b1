#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>

#include "core/files.hpp"
#include "core/random.hpp"
#include "core/text.hpp"
#include "stats/averages.hpp"
#include "stats/metrics.hpp"
#include "stats/significance.hpp"
#include "stats/thresholds.hpp"
#include "support.hpp"

namespace {

using namespace skewbench;
using namespace skewbench::stats;

doctest::Approx near(double value, double tolerance = 1e-12) { return doctest::Approx(value).epsilon(tolerance); }

struct Rows {
  std::vector<double> scores;
  std::vector<std::uint8_t> labels;
};

// Both classes, and scores from so few values that many tie.
Rows tied_rows(std::uint64_t seed) {
  core::Random random(seed);
  Rows rows;
  for (std::size_t i = 0, count = 2 + random.index(40); i < count; ++i) {
    rows.labels.push_back(i < 2 ? i : random.uniform() < 0.3);
    rows.scores.push_back(random.index(7) - 3.0 + rows.labels.back());
  }
  return rows;
}

// The share of the rows that pass `given` which also pass `test`; each sees a row's label and whether it is called.
double share(const Rows& rows, double threshold, bool (*test)(bool, bool), bool (*given)(bool, bool)) {
  double part = 0;
  double whole = 0;
  for (std::size_t i = 0; i < rows.scores.size(); ++i) {
    if (!given(rows.labels[i], rows.scores[i] > threshold)) continue;
    whole += 1;
    part += test(rows.labels[i], rows.scores[i] > threshold);
  }
  return whole > 0 ? part / whole : 0;
}

bool any(bool /*label*/, bool /*called*/) { return true; }
bool positive(bool label, bool /*called*/) { return label; }
bool negative(bool label, bool /*called*/) { return !label; }
bool above(bool /*label*/, bool called) { return called; }
bool hit(bool label, bool called) { return label && called; }

// Table 6 of Demšar (JMLR 7, 2006), with one printed tie broken as the paper ranks it.
std::vector<std::vector<double>> demsar() {
  const std::string text = core::read_file(testing::source_file("tests/unit/stats/demsar-2006.csv"));
  std::vector<std::vector<double>> table;
  for (const std::string& line : core::split(core::trim(text), '\n')) {
    std::vector<double> row;
    for (const std::string& field : core::split(line, ','))
      if (const auto number = core::parse_number(core::trim(field))) row.push_back(*number);
    if (!row.empty()) table.push_back(row);
  }
  return table;
}

}  // namespace

TEST_CASE("the thresholded metrics equal their definitions, with scores on the threshold") {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    const Rows rows = tied_rows(seed);
    const double threshold = seed % 10 - 4.0;
    const auto got = [&](Metric metric) { return measure_rows(metric, {rows.scores, rows.labels, threshold}); };
    const double tpr = share(rows, threshold, above, positive);
    const double fpr = share(rows, threshold, above, negative);
    const double precision = share(rows, threshold, positive, above);
    CHECK(got(Metric::tpr) == near(tpr));
    CHECK(got(Metric::fpr) == near(fpr));
    CHECK(got(parse_metric("tnr")) == near(1 - fpr));
    CHECK(got(Metric::precision) == near(precision));
    CHECK(got(Metric::gmean) == near(std::sqrt(tpr * (1 - fpr))));
    CHECK(got(parse_metric("balanced_accuracy")) == near((tpr + 1 - fpr) / 2));
    CHECK(got(Metric::f1) == near(tpr > 0 ? 2 / (1 / tpr + 1 / precision) : 0));

    // MCC is Pearson's correlation of the labels with the calls.
    const double p = share(rows, threshold, positive, any);
    const double q = share(rows, threshold, above, any);
    const double spread = std::sqrt(p * (1 - p) * q * (1 - q));
    CHECK(got(parse_metric("mcc")) == near(spread > 0 ? (share(rows, threshold, hit, any) - p * q) / spread : 0));
  }
}

TEST_CASE("AUC and average precision equal sums over all pairs and all positives, with ties") {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    const Rows rows = tied_rows(seed);
    std::vector<double> pairs;
    std::vector<double> precisions;
    for (std::size_t i = 0; i < rows.scores.size(); ++i) {
      if (rows.labels[i] == 0) continue;
      precisions.push_back(share(rows, rows.scores[i] - 0.5, positive, above));
      for (std::size_t j = 0; j < rows.scores.size(); ++j)
        if (rows.labels[j] == 0)
          pairs.push_back(rows.scores[i] == rows.scores[j] ? 0.5 : rows.scores[i] > rows.scores[j]);
    }
    CHECK(measure_rows(Metric::auc, {rows.scores, rows.labels, 0}) == near(mean(pairs)));
    CHECK(measure_rows(Metric::ap, {rows.scores, rows.labels, 0}) == near(mean(precisions)));

    // Both are also the areas under their curves.
    std::vector<double> grid(2000);
    for (std::size_t i = 0; i < grid.size(); ++i) grid[i] = (i + 0.5) / grid.size();
    CHECK(mean(roc_at(cuts(rows.scores, rows.labels), grid)) == near(mean(pairs), 1e-3));
    CHECK(mean(precision_at(cuts(rows.scores, rows.labels), grid)) == near(mean(precisions), 1e-3));
  }
}

TEST_CASE("no threshold between two scores beats the best one, or ties with it nearer to 0") {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    const Rows rows = tied_rows(seed);
    const std::set<double> distinct(rows.scores.begin(), rows.scores.end());
    for (const Metric metric : {Metric::gmean, Metric::f1, parse_metric("mcc"), Metric::fpr}) {
      const auto merit = [&](double threshold) {
        return rounded(measure_rows(metric, {rows.scores, rows.labels, threshold})) * (metric == Metric::fpr ? -1 : 1);
      };
      const double best = best_threshold(metric, rows.scores, rows.labels);
      for (auto low = distinct.begin(); std::next(low) != distinct.end(); ++low) {
        const double other = (*low + *std::next(low)) / 2;
        CHECK(std::pair(merit(best), -std::abs(best)) >= std::pair(merit(other), -std::abs(other)));
      }
    }
  }
  const std::vector<double> neighbours{std::nextafter(1.0, 0.0), 1.0};
  const std::vector<std::uint8_t> labels{0, 1};
  CHECK(measure_rows(Metric::gmean, {neighbours, labels, best_threshold(Metric::auc, neighbours, labels)}) == 1);
}

TEST_CASE("the threshold for a recall reaches it, and no higher one does") {
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    const Rows rows = tied_rows(seed);
    const double recall = (1 + seed % 10) / 10.0;
    const double threshold = threshold_for_recall(recall, rows.scores, rows.labels);
    CHECK(share(rows, threshold + 1e-9, above, positive) >= recall);
    CHECK(share(rows, threshold + 1e-6, above, positive) < recall);
  }
}

TEST_CASE("sweep AUC is the area of its trapezoids, and its error that of Hanley and McNeil") {
  CHECK(sweep_auc({}) == 0.5);
  CHECK(sweep_auc({{0.5, 0.9}, {0.1, 0.6}, {0.1, 0.4}}) == near(0.1 * 0.2 + 0.4 * 0.75 + 0.5 * 0.95));
  // At chance it is the standard deviation of Mann and Whitney's U, over the number of pairs.
  CHECK(auc_standard_error(0.5, 10, 30) == near(std::sqrt(41.0 / (12 * 300))));
  // Gao, Hong, Chen and Harris (2012) give 0.74 ± 0.06 on a third of Haberman, and 0.91 ± 0.03 on a tenth of Satimage.
  CHECK(std::round(100 * auc_standard_error(0.74, 27, 75)) == 6);
  CHECK(std::round(100 * auc_standard_error(0.91, 62.6, 580.9)) == 3);
}

TEST_CASE("Demšar's example gives his ranks and statistics") {
  const std::vector<std::vector<double>> table = demsar();
  REQUIRE(table.size() == 14);
  const std::vector<double> found = mean_ranks(table);
  const std::vector<double> expected{3.142857, 2, 2.892857, 1.964286};
  for (std::size_t i = 0; i < 4; ++i) CHECK(found[i] == near(expected[i], 1e-6));
  const Test chi = friedman(found, 14);
  CHECK(chi.statistic == near(9.278571, 1e-6));
  // The closed form for three degrees of freedom.
  CHECK(chi.p == near(std::erfc(std::sqrt(chi.statistic / 2)) +
                      std::sqrt(2 * chi.statistic / std::numbers::pi) * std::exp(-chi.statistic / 2)));
  CHECK(iman_davenport(found, 14).statistic == near(3.686313, 1e-6));
  CHECK(iman_davenport(found, 14).p == near(0.019823, 1e-5));  // as SciPy's F distribution gives
  CHECK(critical_difference(4, 14, 0.05) == near(1.253559, 1e-6));

  std::vector<double> differences(table.size());
  std::ranges::transform(table, differences.begin(), [](const auto& row) { return row[0] - row[1]; });
  CHECK(wilcoxon(differences).p == near(0.007324, 1e-6));
}

TEST_CASE("the critical values are those of Demšar's Table 5") {
  const auto q = [](double k, double alpha) { return critical_difference(k, 1, alpha) / std::sqrt(k * (k + 1) / 6); };
  CHECK(q(2, 0.05) == near(1.959964, 1e-6));
  CHECK(q(10, 0.05) == near(3.164, 2e-4));
  CHECK(q(10, 0.10) == near(2.920, 2e-4));
}

TEST_CASE("Wilcoxon's p is the share of sign flips that are as extreme, with ties and zeros") {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    core::Random random(seed);
    std::vector<double> differences(1 + random.index(11));
    for (double& value : differences) value = (0.7 + 0.1 * random.index(8)) - 1;  // ties only after rounding
    std::vector<double> signed_ranks;
    for (const double value : differences) {
      double rank = 0.5;
      for (const double other : differences)
        if (std::abs(other) > 0.01)
          rank += std::abs(std::abs(other) - std::abs(value)) < 0.01 ? 0.5 : std::abs(other) < std::abs(value);
      if (std::abs(value) > 0.01) signed_ranks.push_back(std::copysign(rank, value));
    }
    std::vector<double> sums(1U << signed_ranks.size());
    for (std::size_t flips = 0; flips < sums.size(); ++flips)
      for (std::size_t i = 0; i < signed_ranks.size(); ++i) sums[flips] += (flips >> i & 1 ? -1 : 1) * signed_ranks[i];
    const double extreme = std::ranges::count_if(sums, [&](double sum) { return std::abs(sum) >= std::abs(sums[0]); });
    CHECK(wilcoxon(differences).p == near(extreme / sums.size()));
  }
}

TEST_CASE("Wilcoxon's approximation continues its exact form, and five data sets are too few") {
  std::vector<double> differences(200);
  for (std::size_t i = 0; i < differences.size(); ++i) differences[i] = (i % 7 < 4 ? 1 : -1) * (2.0 + i);
  const double exact = wilcoxon(differences).p;
  differences.push_back(1);
  CHECK(wilcoxon(differences).p == near(exact, 0.003));
  CHECK(wilcoxon(std::vector<double>{1, 2, 3, 4, 5}).p == 0.0625);
  CHECK(datasets_needed(1, 0.05) == 6);
  CHECK(datasets_needed(15, 0.05) == 10);
}

TEST_CASE("the corrected t-test and Holm's adjustment give their worked figures") {
  std::vector<double> differences(100);
  for (std::size_t i = 0; i < 100; ++i) differences[i] = 0.01 + (i % 2 == 0 ? 1 : -1) * 0.038297084 * std::sqrt(0.99);
  CHECK(corrected_t(differences, 1.0 / 9).statistic == near(0.750313, 1e-6));
  // With one degree of freedom t is Cauchy's distribution.
  const Test two = corrected_t(std::vector<double>{1, 3}, 0.5);
  CHECK(two.p == near(1 - 2 * std::atan(std::sqrt(2)) / std::numbers::pi));
  CHECK(corrected_t(std::vector<double>{0, 0, 0}, 0.5).p == 1);
  CHECK(corrected_t(std::vector<double>{0.1, 0.1, 0.1}, 0.5).p == 0);
  CHECK(holm(std::vector<double>{0.75, 0.0625, 0.078125, 0.625}) == std::vector<double>{1, 0.25, 0.25, 1});
}
