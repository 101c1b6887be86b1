// The methods that take more than two classes, each against a plain reading of its definition.
#include <doctest/doctest.h>

#include <Eigen/Cholesky>
#include <set>

#include "calling.hpp"
#include "matrices.hpp"

namespace skewbench::testing {
namespace {

using Sizes = std::vector<std::size_t>;

// Gaussian classes in random order. Class c is `shift` out along the feature c, counted round.
core::Samples mixture(const Sizes& sizes, std::size_t features, double shift = 1.5, std::uint64_t seed = 1) {
  core::Random random(seed);
  core::Samples samples;
  samples.classes = sizes.size();
  for (std::size_t label = 0; label < sizes.size(); ++label) samples.y.resize(samples.y.size() + sizes[label], label);
  random.shuffle(samples.y);
  samples.x = core::Matrix(samples.y.size(), features);
  for (std::size_t i = 0; i < samples.y.size(); ++i) {
    for (double& value : samples.x.row(i)) value = normal(random);
    samples.x.row(i)[samples.y[i] % features] += shift;
  }
  return samples;
}

// Of a model that has been saved and loaded.
Matrix class_scores(std::string_view spec, const core::Samples& train, const std::vector<double>& weights,
                    const core::Matrix& rows) {
  const Configured configured = classifier(spec);
  host::Remarks remarks;
  host::Session session = configured.method.open(train);
  const host::Model model = configured.method.load(session.fit(configured.settings, weights, 1, remarks).save());
  CHECK(remarks.notices.empty());
  const std::vector<double> scores = model.score(rows, nullptr, train.classes);
  return MatrixView(scores.data(), static_cast<Index>(rows.rows), static_cast<Index>(scores.size() / rows.rows));
}

std::vector<double> whole_weights(std::size_t count) {
  std::vector<double> weights(count);
  for (std::size_t i = 0; i < count; ++i) weights[i] = static_cast<double>(i % 4);
  return weights;
}

// The places in `among`, nearest to the point first.
Sizes by_distance(const core::Samples& data, const core::Rows& among, const Row& point) {
  Sizes places(among.size());
  std::iota(places.begin(), places.end(), 0);
  std::ranges::stable_sort(places, {}, [&](std::size_t at) { return (matrix(data.x).row(among[at]) - point).norm(); });
  return places;
}

core::Rows every_row(const core::Samples& data) {
  core::Rows rows(data.y.size());
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

Sizes sizes_after(const core::Samples& train, const host::SamplerOutput& sample) {
  Sizes sizes(train.classes);
  for (const std::uint32_t row : sample.kept) ++sizes.at(train.y[row]);
  for (const std::uint8_t label : sample.added.y) ++sizes.at(label);
  return sizes;
}

TEST_CASE("multinomial logistic regression stops where the gradient of its objective is zero") {
  for (const auto& [features, shift, stretch] :
       {std::tuple{3, 1.0, 1.0}, {3, 30.0, 1.0}, {3, 1.0, 1e4}, {120, 1.0, 1.0}}) {
    core::Samples train = mixture({150, 30, 12, 1}, features, shift);
    matrix(train.x).col(0) = stretch * (matrix(train.x).col(0).array() + 7);
    const std::vector<double> weights = whole_weights(train.y.size());
    std::vector<double> raised(weights.size());
    std::ranges::transform(weights, raised.begin(), [](double weight) { return weight + 0.5; });
    core::Matrix axes(features + 1, features);
    matrix(axes).setIdentity();
    const Matrix on_axes = class_scores("logistic:C=10", train, raised, axes);
    Matrix errors = class_scores("logistic:C=10", train, raised, train.x);
    for (Index i = 0; i < errors.rows(); ++i) {
      errors.row(i) = (errors.row(i).array() - errors.row(i).maxCoeff()).exp().eval();
      errors.row(i) /= errors.row(i).sum();
      errors(i, train.y[i]) -= 1;
      errors.row(i) *= 10 * raised[i];
    }
    const Matrix slopes = on_axes.topRows(features).rowwise() - on_axes.row(features);
    CHECK((slopes + matrix(train.x).transpose() * errors).norm() < 1e-3 * stretch);
    CHECK(errors.colwise().sum().norm() < 1e-3);
  }
}

TEST_CASE("in logistic regression a whole-number weight is as many copies of the row") {
  for (const Sizes& sizes : {Sizes{60, 15}, Sizes{40, 25, 10}}) {
    const core::Samples train = mixture(sizes, 4);
    const std::vector<double> weights = whole_weights(train.y.size());
    core::Rows copies;
    for (const std::uint32_t row : every_row(train)) copies.insert(copies.end(), static_cast<int>(weights[row]), row);
    const Matrix repeated = class_scores("logistic", train.select(copies), {}, train.x);
    CHECK((class_scores("logistic", train, weights, train.x) - repeated).norm() < 1e-5);
    CHECK((class_scores("logistic", train, {}, train.x) - repeated).norm() > 1);
  }
}

TEST_CASE("knn scores each class by its share of the weighted votes") {
  const core::Samples train = mixture({40, 20, 9, 1}, 3);
  const core::Matrix rows = mixture({10, 10}, 3, 1, 2).x;
  std::vector<double> weights = whole_weights(train.y.size());
  for (double& weight : weights) ++weight;
  const Matrix scores = class_scores("knn:k=7,votes=distance", train, weights, rows);
  for (Index i = 0; i < scores.rows(); ++i) {
    Row votes = Row::Zero(4);
    const Sizes near = by_distance(train, every_row(train), matrix(rows).row(i));
    for (const std::size_t row : std::span(near).first(7))
      votes[train.y[row]] += weights[row] / (matrix(train.x).row(static_cast<Index>(row)) - matrix(rows).row(i)).norm();
    CHECK(scores.row(i).isApprox(votes / votes.sum()));
  }
}

TEST_CASE(
    "each sampler for many classes reaches its sizes, also with two classes and with classes of one or two rows") {
  const auto sizes = [](std::string_view spec, const Sizes& given) {
    const core::Samples train = mixture(given, 6, 8);
    return sizes_after(train, resample(spec, train));
  };
  CHECK(sizes("global-cs", {7, 30, 2, 1}) == Sizes{30, 30, 30, 30});
  CHECK(sizes("global-cs", {1, 1}) == Sizes{1, 1});
  CHECK(sizes("static-smote", {7, 30, 2, 1}) == Sizes{7, 30, 4, 4});
  CHECK(sizes("static-smote", {50, 10, 25}) == Sizes{50, 30, 50});
  CHECK(sizes("static-smote", {50, 10}) == Sizes{50, 30});
  CHECK(sizes("soup", {7, 30, 2, 1}) == Sizes{4, 4, 4, 4});
  CHECK(sizes("soup", {40, 20, 10}) == Sizes{25, 25, 25});
  CHECK(sizes("soup", {40, 10, 10}) == Sizes{25, 25, 25});
  CHECK(sizes("soup:minorities=2", {40, 20, 10}) == Sizes{30, 30, 30});
  CHECK(sizes("soup:majorities=2", {40, 20, 10}) == Sizes{15, 15, 15});
  CHECK(sizes("soup", {3, 1}) == Sizes{2, 2});
  CHECK(sizes("mdo", {7, 30, 2, 1}) == Sizes{30, 30, 2, 1});
  CHECK(sizes("mdo:alike=1", {7, 30, 2, 1}) == Sizes{30, 30, 30, 1});
  CHECK(sizes("mdo:minorities=1", {40, 20, 10}) == Sizes{40, 20, 40});
  CHECK(sizes("mdo", {10, 40}) == Sizes{40, 40});
}

TEST_CASE("SMOTE-IPF levels many classes, and one filter removes a row that lies in another") {
  core::Samples train = mixture({200, 60, 30, 15}, 4, 20);
  CHECK(sizes_after(train, resample("smote-ipf", train)) == Sizes{200, 200, 200, 200});
  const auto stray = static_cast<std::uint32_t>(std::ranges::find(train.y, 1) - train.y.begin());
  train.y[stray] = 0;
  core::Rows others = every_row(train);
  std::erase(others, stray);
  CHECK(resample("smote-ipf", train).kept == others);
}

TEST_CASE("Global-CS repeats the rows of a class equally often") {
  const core::Samples train = mixture({31, 10, 4}, 2);
  const core::Rows kept = resample("global-cs", train).kept;
  for (const std::uint32_t row : every_row(train)) {
    const double weight = 31.0 / static_cast<double>(std::ranges::count(train.y, train.y[row]));
    CHECK(std::abs(static_cast<double>(std::ranges::count(kept, row)) - weight) < 1);
  }
}

TEST_CASE("Static-SMOTE's rows lie between an original row and its nearest of the same class") {
  const core::Samples train = mixture({60, 8, 20}, 3);
  const core::Samples added = resample("static-smote:k=1", train).added;
  REQUIRE(added.y.size() == 8 + 8 + 20);
  for (Index i = 0; i < std::ssize(added.y); ++i) {
    core::Rows members = every_row(train);
    std::erase_if(members, [&](std::uint32_t row) { return train.y[row] != added.y[i]; });
    CHECK(std::ranges::any_of(members, [&](std::uint32_t row) {
      const Row from = matrix(train.x).row(row);
      const Row to = matrix(train.x).row(members[by_distance(train, members, from)[1]]);
      const Row point = matrix(added.x).row(i);
      return (point - from).norm() + (to - point).norm() - (to - from).norm() < 1e-12;
    }));
  }
}

// The safe level of each place in `rows`, rounded so that equal levels tie.
std::vector<long> safe_levels(const core::Samples& train, const core::Rows& rows, std::size_t k) {
  const core::Labels labels = train.select(rows).y;
  const auto size = [&](std::size_t at) { return static_cast<double>(std::ranges::count(labels, labels[at])); };
  std::vector<long> levels;
  for (std::size_t at = 0; at < rows.size(); ++at) {
    Sizes near = by_distance(train, rows, matrix(train.x).row(rows[at]));
    std::erase(near, at);
    double level = 0;
    for (const std::size_t other : std::span(near).first(k))
      level += std::min(size(at) / size(other), size(other) / size(at));
    levels.push_back(std::lround(1e9 * level));
  }
  return levels;
}

TEST_CASE("SOUP drops the least safe rows and copies the safest, class after class") {
  for (const std::uint64_t seed : {1, 2, 3}) {
    const core::Samples train = mixture({11, 45, 4, 27}, 3, 1.5, seed);
    constexpr std::size_t target = (11 + 27) / 2;
    core::Rows rows = every_row(train);
    for (const std::uint8_t label : {1, 3, 2, 0}) {
      const std::vector<long> levels = safe_levels(train, rows, 7);
      Sizes own;
      for (std::size_t at = 0; at < rows.size(); ++at)
        if (train.y[rows[at]] == label) own.push_back(at);
      std::ranges::stable_sort(own, {}, [&](std::size_t at) { return own.size() > target ? levels[at] : -levels[at]; });
      for (std::size_t i = 0; own.size() + i < target; ++i) rows.push_back(rows[own[i % own.size()]]);
      for (std::size_t i = 0; target + i < own.size(); ++i) rows[own[i]] = UINT32_MAX;
      std::erase(rows, UINT32_MAX);
    }
    CHECK(resample("soup", train, seed).kept == rows);
  }
}

TEST_CASE("in two dimensions MDO's rows are at the Mahalanobis distances of its seeds, which get their shares") {
  core::Samples train = mixture({400, 25, 400}, 2, 3);
  matrix(train.x).col(1) += 0.8 * matrix(train.x).col(0);
  Indices seeds;
  std::vector<double> shares;
  for (const std::uint32_t row : every_row(train)) {
    if (train.y[row] != 1) continue;
    const Sizes near = by_distance(train, every_row(train), matrix(train.x).row(row));
    const auto own = std::ranges::count_if(std::span(near).subspan(1, 10), [&](auto at) { return train.y[at] == 1; });
    if (own < 5) continue;
    seeds.push_back(row);
    shares.push_back(static_cast<double>(own));
  }
  REQUIRE((seeds.size() > 5 && seeds.size() < 25));
  const Matrix rows = matrix(train.x)(seeds, Eigen::indexing::all);
  const Row centre = rows.colwise().mean();
  const Matrix centred = rows.rowwise() - centre;
  const Eigen::LLT<Eigen::MatrixXd> spread(Eigen::MatrixXd(centred.transpose() * centred));
  const auto distance = [&](const Row& row) { return (row - centre).dot(spread.solve(Vector(row - centre))); };

  const core::Samples added = resample("mdo:k=10,alike=5", train).added;
  REQUIRE(added.y == core::Labels(375, 1));
  std::set<double> different;
  double matched = 0;
  for (Index seed = 0; seed < rows.rows(); ++seed) {
    double count = 0;
    for (Index i = 0; i < 375; ++i) {
      const Row row = matrix(added.x).row(i);
      count += std::abs(distance(row) - distance(rows.row(seed))) < 1e-10 ? 1 : 0;
      different.insert(row[0]);
    }
    CHECK(std::abs(count - 375 * shares[seed] / vector(shares).sum()) < 1);
    matched += count;
  }
  CHECK((matched == 375 && different.size() == 375));
  CHECK((matrix(added.x).colwise().mean() - centre).norm() < 0.2);
}

}  // namespace
}  // namespace skewbench::testing
