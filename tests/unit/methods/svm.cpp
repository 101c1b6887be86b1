#include <doctest/doctest.h>
#include <fmt/format.h>
#include <svm.h>

#include <algorithm>
#include <cmath>

#include "calling.hpp"

namespace skewbench::testing {
namespace {

std::vector<svm_node> nodes_of(std::span<const double> row) {
  std::vector<svm_node> nodes;
  for (const double value : row) nodes.push_back({static_cast<int>(nodes.size()) + 1, value});
  nodes.push_back({-1, 0});
  return nodes;
}

// Straight from the library, so that it checks the libsvm plugin too.
std::vector<double> reference(const core::Samples& train, const core::Matrix& rows, double gamma, double cost,
                              double weight) {
  std::vector<std::vector<svm_node>> nodes(train.y.size());
  std::vector<svm_node*> x;
  std::vector<double> y;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    nodes[i] = nodes_of(train.x.row(i));
    x.push_back(nodes[i].data());
    y.push_back(train.y[i] != 0 ? 1 : -1);
  }
  int positive = 1;
  const svm_parameter parameter{C_SVC, RBF, 0, gamma, 0, 100, 1e-3, cost, 1, &positive, &weight, 0, 0, 1, 0};
  const svm_problem problem{static_cast<int>(y.size()), y.data(), x.data()};
  svm_set_print_string_function([](const char*) {});
  svm_model* model = svm_train(&problem, &parameter);
  std::vector<double> scores(rows.rows);
  for (std::size_t i = 0; i < rows.rows; ++i) svm_predict_values(model, nodes_of(rows.row(i)).data(), &scores[i]);
  svm_free_and_destroy_model(&model);
  return scores;
}

double largest_difference(const std::vector<double>& a, const std::vector<double>& b) {
  double largest = 0;
  for (std::size_t i = 0; i < a.size(); ++i) largest = std::max(largest, std::abs(a[i] - b[i]));
  return largest;
}

TEST_CASE("svm and libsvm give LIBSVM's decision values, weighted or not") {
  struct Case {
    std::size_t rows, features;
    double gamma, cost, weight;
  };
  // Small problems are solved whole and large ones in rounds. A large C leaves many steps for narrowing.
  for (const Case& c :
       {Case{200, 3, 0.5, 1, 1}, Case{200, 3, 2, 100, 4}, Case{200, 3, 0.1, 1e-3, 1}, Case{600, 3, 0.3, 100, 1},
        Case{1250, 2, 0.5, 10, 1}, Case{1250, 14, 0.05, 3, 4}, Case{1800, 14, 0.4, 10, 1}}) {
    CAPTURE(c.rows);
    CAPTURE(c.gamma);
    const core::Samples train = blobs(c.rows / 5, c.rows - c.rows / 5, c.features, 0.7);
    const core::Matrix rows = blobs(30, 30, c.features, 0.7, 2).x;
    const std::vector<double> expected = reference(train, rows, c.gamma, c.cost, c.weight);
    const std::string settings = fmt::format(":gamma={},C={}", c.gamma, c.cost);
    CHECK(largest_difference(fit_and_score("svm" + settings, train, rows, c.weight), expected) < 1e-2);
    if (c.rows == 200)
      CHECK(largest_difference(fit_and_score("libsvm" + settings, train, rows, c.weight), expected) < 1e-9);
  }
}

TEST_CASE("svm on two rows equals the closed form") {
  core::Samples train{core::Matrix(2, 1), {1, 0}};
  train.x.values = {0, 1};
  core::Matrix rows(1, 1);
  rows.values = {-1};
  host::Remarks remarks;
  const double score = fit_and_score("svm:gamma=1,C=100", train, rows, 1, 1, &remarks)[0];
  CHECK(score == doctest::Approx((std::exp(-1) - std::exp(-4)) / (1 - std::exp(-1))).epsilon(1e-3));
  CHECK(fact(remarks, "support_vectors") == 2);
}

TEST_CASE("in svm a row of weight 2 counts as two rows") {
  const core::Samples train = blobs(20, 40, 2, 0.5);
  core::Samples doubled = train;
  std::vector<double> weights(60, 1);
  for (std::size_t i = 0; i < 60; i += 3) {
    weights[i] = 2;
    doubled.x.values.insert(doubled.x.values.end(), train.x.row(i).begin(), train.x.row(i).end());
    doubled.y.push_back(train.y[i]);
    ++doubled.x.rows;
  }
  const Configured svm = classifier("svm:gamma=1");
  host::Remarks remarks;
  host::Session session = svm.method.open(train);
  const std::vector<double> weighted = session.fit(svm.settings, weights, 1, remarks).score(train.x);
  CHECK(largest_difference(weighted, fit_and_score("svm:gamma=1", doubled, train.x)) < 1e-2);
  CHECK(largest_difference(weighted, fit_and_score("svm:gamma=1", train, train.x)) > 0.1);
}

TEST_CASE("an SVM gives the same bits alone, inside a sweep and after saving") {
  for (const auto& [name, count] : {std::pair{"svm", 100}, {"svm", 1250}, {"libsvm", 100}}) {
    const core::Samples train = blobs(count / 4, count - count / 4, 13, 0.8);
    const core::Matrix rows = blobs(20, 21, 13, 0.8, 2).x;
    const host::Method method = classifier(name).method;
    host::Session session = method.open(train);
    for (const char* settings : {":width=1,C=1", ":width=1,C=10", ":width=0.5,C=10", ":width=0.5,C=1"}) {
      const std::string spec = std::string(name) + settings;
      CAPTURE(spec);
      host::Remarks remarks;
      const host::Model model = session.fit(classifier(spec).settings, class_weights(train, 2), 1, remarks);
      const std::vector<double> scores = model.score(rows);
      CHECK(scores == fit_and_score(spec, train, rows, 2));
      CHECK(scores == method.load(model.save()).score(rows));
    }
  }
}

TEST_CASE("svm ends with finite scores on contradictory rows at extreme settings") {
  core::Samples train = blobs(10, 20, 2);
  std::copy_n(train.x.values.begin(), 30, train.x.values.begin() + 30);
  for (const char* spec : {"svm:C=1e300", "svm:C=1e-300", "svm:gamma=1e300", "svm:gamma=1e-300", "svm:width=1e-300"}) {
    CAPTURE(spec);
    CHECK(std::ranges::all_of(fit_and_score(spec, train, train.x), [](double score) { return std::isfinite(score); }));
  }
}

}  // namespace
}  // namespace skewbench::testing
