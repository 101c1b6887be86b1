// SMOTE, its variants and the small classifiers, each against a plain reading of its definition.
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "calling.hpp"
#include "host/registry.hpp"

namespace skewbench::testing {
namespace {

using RowList = std::vector<std::size_t>;
using Point = std::span<const double>;

RowList rows_of_class(const core::Samples& data, int label) {
  RowList rows;
  for (std::size_t i = 0; i < data.y.size(); ++i)
    if (label < 0 || data.y[i] == label) rows.push_back(i);
  return rows;
}

double apart(Point a, Point b) {
  double sum = 0;
  for (std::size_t j = 0; j < a.size(); ++j) sum += (a[j] - b[j]) * (a[j] - b[j]);
  return std::sqrt(sum);
}

RowList closest(const core::Samples& data, Point query, RowList among, std::size_t k) {
  std::ranges::stable_sort(among, {}, [&](std::size_t row) { return apart(query, data.x.row(row)); });
  among.resize(std::min(k, among.size()));
  return among;
}

// `label` is -1 for rows of either class.
RowList neighbours(const core::Samples& data, std::size_t row, int label, std::size_t k) {
  RowList among = rows_of_class(data, label);
  std::erase(among, row);
  return closest(data, data.x.row(row), among, k);
}

double negatives_near(const core::Samples& data, std::size_t row, std::size_t k) {
  return std::ranges::count_if(neighbours(data, row, -1, k), [&](std::size_t other) { return data.y[other] == 0; });
}

struct Seed {
  double weight = 0;
  RowList partners;
};

// How far along the line from a to b the point lies, or a negative number if it is not on that line.
double position(Point point, Point a, Point b) {
  const double length = apart(a, b);
  return apart(a, point) + apart(point, b) - length < 1e-13 ? apart(a, point) / length : -1;
}

// New rows come in the order of their seeds. Where a row could have come from either of two, this cannot tell, so it
// asks whether there is any way to give each seed its share, rounded up or down, of rows towards its own partners.
bool follows(const core::Samples& train, const core::Matrix& added, const std::map<std::size_t, Seed>& seeds) {
  double total = 0;
  for (const auto& [row, seed] : seeds) total += seed.weight;
  std::set<std::size_t> ends{0};
  for (const auto& entry : seeds) {
    const auto fits = [&](std::size_t i) {
      return i < added.rows && std::ranges::any_of(entry.second.partners, [&](std::size_t partner) {
               return position(added.row(i), train.x.row(entry.first), train.x.row(partner)) >= 0;
             });
    };
    const double share = added.rows * entry.second.weight / total;
    std::set<std::size_t> next;
    for (const std::size_t start : ends)
      for (std::size_t count = 0; count < share + 1 - 1e-9 && (count == 0 || fits(start + count - 1)); ++count)
        if (count > share - 1 + 1e-9) next.insert(start + count);
    ends = next;
  }
  return ends.contains(added.rows);
}

template <class Weight>
std::map<std::size_t, Seed> smote_seeds(const core::Samples& train, std::size_t k, Weight weight) {
  std::map<std::size_t, Seed> seeds;
  for (const std::size_t row : rows_of_class(train, 1)) seeds[row] = {weight(row), neighbours(train, row, 1, k)};
  return seeds;
}

double equally(std::size_t /*row*/) { return 1; }

TEST_CASE("SMOTE's rows lie between true neighbours, and each positive seeds its share") {
  for (const std::uint64_t seed : {1, 2, 3}) {
    const core::Samples train = blobs(20, 75, 3, 1, seed);
    for (const auto& [rate, count] : {std::pair{"300%", 60}, {"40%", 8}, {"1:1", 55}, {"1:5", 0}}) {
      host::Remarks remarks;
      const host::SamplerOutput sample = resample(std::string("smote:k=3,rate=") + rate, train, seed, &remarks);
      CHECK(sample.kept.size() == 95);
      CHECK(sample.added.y == core::Labels(count, 1));
      CHECK(fact(remarks, "rows_asked") == count);
      CHECK(follows(train, sample.added.x, smote_seeds(train, 3, equally)));
      CHECK(follows(train, sample.added.x, smote_seeds(train, 1, equally)) == (count == 0));
    }
  }
}

TEST_CASE("SMOTE lowers k with a notice, and spreads its rows evenly along the line") {
  const core::Samples train = blobs(2, 10, 3);
  const RowList positives = rows_of_class(train, 1);
  host::Remarks remarks;
  const core::Matrix added = resample("smote:rate=200000%", train, 1, &remarks).added.x;
  CHECK(remarks.notices.size() == 1);
  std::vector<double> positions(added.rows / 2);
  for (std::size_t i = 0; i < positions.size(); ++i)
    positions[i] = position(added.row(i), train.x.row(positives[0]), train.x.row(positives[1]));
  std::ranges::sort(positions);
  for (const double quantile : {0.0, 0.25, 0.5, 0.75, 0.999})
    CHECK(std::abs(positions[quantile * positions.size()] - quantile) < 0.04);
}

TEST_CASE("Borderline-SMOTE seeds from the positives in danger alone") {
  const core::Samples train = blobs(30, 200, 3, 1.2);
  std::set<double> counts;
  const auto in_danger = [&](std::size_t row) {
    const double negatives = *counts.insert(negatives_near(train, row, 6)).first;
    return negatives >= 3 && negatives < 6 ? 1.0 : 0.0;
  };
  const core::Matrix added = resample("borderline-smote:m=6", train).added.x;
  CHECK(added.rows == 170);
  CHECK(follows(train, added, smote_seeds(train, 5, in_danger)));
  for (const double edge : {2, 3, 5, 6}) CHECK(counts.contains(edge));
}

TEST_CASE("ADASYN gives each positive a share in proportion to the negatives near it") {
  const core::Samples train = blobs(30, 200, 3, 1.2);
  const core::Matrix added = resample("adasyn", train).added.x;
  CHECK(added.rows == 170);
  CHECK(follows(train, added, smote_seeds(train, 5, [&](std::size_t row) { return negatives_near(train, row, 5); })));
  CHECK_FALSE(follows(train, added, smote_seeds(train, 5, equally)));
}

TEST_CASE("on separable classes Borderline-SMOTE and ADASYN are SMOTE, with a notice") {
  const core::Samples train = blobs(20, 60, 3, 50);
  for (const char* name : {"borderline-smote", "adasyn"}) {
    host::Remarks remarks;
    CHECK(resample(name, train, 1, &remarks) == resample("smote", train));
    CHECK(remarks.notices.size() == 1);
  }
}

TEST_CASE("ProWSyn weights its levels by exp(-theta * depth) and pairs rows within a level") {
  const core::Samples train = blobs(40, 60, 3, 3);
  std::map<std::size_t, Seed> seeds;
  RowList left = rows_of_class(train, 1);
  for (int depth = 0; depth < 3; ++depth) {
    std::set<std::size_t> level;
    for (const std::size_t negative : rows_of_class(train, 0))
      for (const std::size_t row : closest(train, train.x.row(negative), left, depth < 2 ? 2 : 40)) level.insert(row);
    REQUIRE(level.size() > 1);
    for (const std::size_t row : level) {
      seeds[row] = {std::exp(-0.7 * depth), {level.begin(), level.end()}};
      std::erase(seeds[row].partners, row);
      std::erase(left, row);
    }
  }
  const core::Matrix added = resample("prowsyn:rate=500%,k=2,levels=3,theta=0.7", train).added.x;
  CHECK(added.rows == 200);
  CHECK(follows(train, added, seeds));
}

TEST_CASE("every over-sampler copies a lone positive") {
  const core::Samples train = blobs(1, 8, 2);
  for (const char* name : {"smote", "borderline-smote", "adasyn", "prowsyn", "mwmote", "smote-ipf", "random-over"}) {
    const core::Matrix added = resample(name, train).added.x;
    REQUIRE(added.rows == 7);
    for (std::size_t i = 0; i < added.rows; ++i)
      CHECK(apart(added.row(i), train.x.row(rows_of_class(train, 1)[0])) == 0);
  }
}

TEST_CASE("random over-sampling copies each positive about equally often") {
  const core::Samples train = blobs(4, 10, 2);
  const core::Matrix added = resample("random-over:rate=100000%", train).added.x;
  std::map<double, int> copies;
  for (std::size_t i = 0; i < added.rows; ++i) ++copies[added.row(i)[0]];
  CHECK(copies.size() == 4);
  for (const std::size_t row : rows_of_class(train, 1)) CHECK(std::abs(copies[train.x.row(row)[0]] - 1000) < 110);
}

TEST_CASE("random under-sampling keeps every positive, and each negative equally often") {
  const core::Samples train = blobs(5, 40, 2);
  CHECK(resample("random-under", train).kept.size() == 10);
  CHECK(resample("random-under:rate=300%", train).kept.size() == 15);
  CHECK(resample("random-under:rate=1:100", train).kept.size() == 45);
  std::vector<int> times(45);
  for (int seed = 0; seed < 400; ++seed) {
    const core::Rows kept = resample("random-under:rate=1:4", train, seed).kept;
    REQUIRE(std::set(kept.begin(), kept.end()).size() == 25);
    for (const std::size_t row : kept) ++times[row];
  }
  for (std::size_t row = 0; row < 45; ++row)
    CHECK((train.y[row] != 0 ? times[row] == 400 : std::abs(times[row] - 200) < 40));
}

TEST_CASE("logistic regression stops where the gradient of its objective is zero") {
  struct Case {
    std::size_t features;
    double shift;
    double stretch;
  };
  for (const auto [features, shift, stretch] : {Case{4, 1, 1}, {4, 20, 1}, {4, 1, 1e4}, {90, 0.3, 1}}) {
    core::Samples train = blobs(15, 45, features, shift);
    for (std::size_t i = 0; i < train.x.rows; ++i) train.x.row(i)[0] = stretch * (train.x.row(i)[0] + 7);
    core::Matrix axes(features + 1, features);
    for (std::size_t j = 0; j < features; ++j) axes.row(j)[j] = 1;
    host::Remarks remarks;
    const std::vector<double> on_axes = fit_and_score("logistic:C=10", train, axes, 3, 1, &remarks);
    const std::vector<double> scores = fit_and_score("logistic:C=10", train, train.x, 3);
    CHECK(remarks.notices.empty());
    for (std::size_t j = 0; j <= features; ++j) {
      double gradient = on_axes[j] - on_axes.back();
      for (std::size_t i = 0; i < scores.size(); ++i)
        gradient += (train.y[i] != 0 ? 30 : 10) * (1 / (1 + std::exp(-scores[i])) - train.y[i]) *
                    (j < features ? train.x.row(i)[j] : 1);
      CHECK(std::abs(gradient) < 1e-5 * stretch);
    }
  }
}

TEST_CASE("knn's score is the weighted vote of the true neighbours") {
  const core::Samples train = blobs(25, 60, 3, 1);
  const core::Matrix rows = blobs(15, 15, 3, 1, 2).x;
  for (const bool by_distance : {false, true}) {
    const auto scores = fit_and_score(by_distance ? "knn:k=7,votes=distance" : "knn:k=7", train, rows, 2.5);
    for (std::size_t i = 0; i < rows.rows; ++i) {
      std::array<double, 2> votes{};
      for (const std::size_t row : closest(train, rows.row(i), rows_of_class(train, -1), 7))
        votes.at(train.y[row]) +=
            (train.y[row] != 0 ? 2.5 : 1) / (by_distance ? apart(rows.row(i), train.x.row(row)) : 1);
      CHECK(scores[i] == doctest::Approx((votes[1] - votes[0]) / (votes[1] + votes[0])));
    }
  }
  const std::vector<double> own = fit_and_score("knn:k=500,votes=distance", train, train.x);
  for (std::size_t i = 0; i < own.size(); ++i) CHECK(own[i] == (train.y[i] != 0 ? 1 : -1));
}

TEST_CASE("XGBoost's leaves are Newton steps on the weighted logistic loss") {
  if (host::discover().find(host::Kind::classifier, "xgboost") == nullptr) {
    MESSAGE("skipped: this build has no xgboost");
    return;
  }
  const core::Samples train = blobs(20, 50, 1, 100);
  const std::vector<double> scores = fit_and_score("xgboost:rounds=3,max_depth=1,eta=0.5,lambda=2", train, train.x, 4);
  for (std::size_t i = 0; i < scores.size(); ++i) {
    const double weight = train.y[i] != 0 ? 4 * 20 : 50;
    double expected = 0;
    for (int round = 0; round < 3; ++round) {
      const double chance = 1 / (1 + std::exp(-expected));
      expected += 0.5 * weight * (train.y[i] - chance) / (weight * chance * (1 - chance) + 2);
    }
    CHECK(scores[i] == doctest::Approx(expected).epsilon(1e-5));
  }
}

}  // namespace
}  // namespace skewbench::testing
