// RUSBoost and SMOTEBoost against AdaBoost.M2, as Freund and Schapire's figure has it.
#include <doctest/doctest.h>

#include "cart.hpp"
#include "trees/ensembles.hpp"
#include "trees/synthetic.hpp"

namespace skewbench::testing {
namespace {

using ByRowAndClass = std::vector<std::vector<double>>;

class Mislabels {
 public:
  explicit Mislabels(const Cases& train) : labels_(train.labels) {
    for (std::size_t i = 0; i < train.size(); ++i)
      weights_.emplace_back(train.classes(), train.weights[i])[labels_[i]] = 0;
  }

  double of_row(std::size_t i) const { return std::accumulate(weights_[i].begin(), weights_[i].end(), 0.0); }

  // Returns log(1 / beta).
  double update(const ByRowAndClass& h) {
    double loss = 0;
    double total = 0;
    for (std::size_t i = 0; i < h.size(); ++i) {
      total += of_row(i);
      for (std::size_t y = 0; y < h[i].size(); ++y) loss += weights_[i][y] * (1 - h[i][labels_[i]] + h[i][y]) / 2;
    }
    const double beta = loss / (total - loss);
    for (std::size_t i = 0; i < h.size(); ++i)
      for (std::size_t y = 0; y < h[i].size(); ++y)
        weights_[i][y] *= std::pow(beta, (1 + h[i][labels_[i]] - h[i][y]) / 2) / total;
    return std::log(1 / beta);
  }

 private:
  std::vector<std::uint8_t> labels_;
  ByRowAndClass weights_;
};

TEST_CASE("on classes of one size, rusboost and smoteboost equal AdaBoost.M2 on brute-force stumps") {
  for (const std::size_t classes : {2, 3, 5}) {
    CAPTURE(classes);
    Cases train = class_cases(90, classes, 3, 0, classes);
    trees::Draws draws(1);
    for (std::size_t i = 0; i < train.size(); ++i) {
      train.labels[i] = static_cast<std::uint8_t>(i % classes);
      train.x[3 * i + i % 3] += 0.5 * train.labels[i];
      train.weights[i] = 1 + draws.uniform();
    }
    const Cases test = class_cases(100, classes, 3, 0, 9);

    Mislabels mislabels(train);
    Cases weighted = train;
    ByRowAndClass votes(test.size(), std::vector<double>(classes));
    double total = 0;
    for (int round = 0; round < 15; ++round) {
      for (std::size_t i = 0; i < train.size(); ++i) weighted.weights[i] = mislabels.of_row(i);
      const double say = mislabels.update(cart_shares(weighted, train, 1));
      const ByRowAndClass h = cart_shares(weighted, test, 1);
      for (std::size_t i = 0; i < test.size(); ++i)
        for (std::size_t y = 0; y < classes; ++y) votes[i][y] += say * h[i][y];
      total += std::abs(say);
    }
    std::vector<double> expected;
    for (const std::vector<double>& row : votes)
      for (std::size_t y = classes == 2 ? 1 : 0; y < classes; ++y)
        expected.push_back((classes == 2 ? row[1] - row[0] : row[y]) / total);
    for (const char* method : {"rusboost", "smoteboost"})
      CHECK(largest_gap(Fitted(method, train, {{"rounds", 15}, {"max_depth", 1}}).score(test, classes), expected) <
            1e-5);
  }
}

TEST_CASE("on classes of unequal size, every round's tree has the say that M2 gives it on all the real rows") {
  const Cases train = class_cases(300, 4, 3, 0, 1);
  const trees::Training training = training_of(train, 2);
  std::vector<const double*> rows(train.size());
  for (std::size_t i = 0; i < rows.size(); ++i) rows[i] = train.row(i);
  std::vector<trees::Table> kept;
  for (const auto& model :
       {trees::rusboost(training, {40}), trees::smoteboost(training, {40}, {{0, 30, 70, 100}}, kept)}) {
    REQUIRE(model.size() == 40);
    Mislabels mislabels(train);
    std::vector<double> ratios;
    for (const trees::Tree& tree : model) {
      std::vector<double> votes(4 * rows.size());
      trees::sum_leaves({&tree, 1}, rows, votes, 1);
      const double size = votes[0] + votes[1] + votes[2] + votes[3];
      ByRowAndClass h(rows.size());
      for (std::size_t i = 0; i < votes.size(); ++i) h[i / 4].push_back(votes[i] / size);
      ratios.push_back(mislabels.update(h) / size);
      CHECK(ratios.back() == doctest::Approx(ratios[0]));
    }
  }
}

TEST_CASE("smoteboost gives the same votes on the tables that another setting has kept") {
  const Cases train = cases(200, 40, 3, 0, 1);
  const auto votes = [&](std::size_t depth, std::size_t rounds, std::vector<trees::Table>& kept) {
    const trees::Training training = training_of(train, depth);
    std::vector<double> sums(train.size());
    trees::sum_leaves(trees::smoteboost(training, {rounds}, {{0, 120}}, kept), training.rows.values, sums, 1);
    return sums;
  };
  std::vector<trees::Table> used;
  std::vector<trees::Table> unused;
  votes(1, 6, used);
  CHECK(used.size() == 6);
  CHECK((votes(4, 10, used) == votes(4, 10, unused)));
}

TEST_CASE("where no column helps, the first tree of either sees classes of one weight") {
  Cases train = class_cases(200, 3, 1, 0, 1);
  std::ranges::fill(train.x, 1);
  for (const char* method : {"rusboost", "smoteboost"})
    CHECK(Fitted(method, train).said.starts_with("no tree did better than chance"));
}

TEST_CASE("a synthetic row lies between its seed and a near row of its class, and the seeds take turns") {
  const std::vector<double> values{-5, 0, 1, 10, 12, 30};
  trees::Rows rows{1};
  for (const double& value : values) rows.add(&value, value < 0 ? 0 : 1);
  const std::vector<double> nearest{-5, 1, 0, 12, 10, 12};
  trees::Draws draws(1);
  for (const std::size_t label : {0, 1}) {
    trees::Synthesizer maker(rows, label, 12, 1);
    std::vector<std::size_t> seeded(values.size());
    for (const auto& [made, seed] : maker.make(draws)) {
      CHECK(rows.labels[seed] == label);
      CHECK((label == 0 ? *made == -5 : (*made - values[seed]) * (*made - nearest[seed]) < 0));
      ++seeded[seed];
    }
    for (const std::size_t count : rows.of_class(seeded, label)) CHECK((label == 0 ? count == 12 : count / 2 == 1));
  }
}

}  // namespace
}  // namespace skewbench::testing
