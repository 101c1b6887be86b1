// AdaBoost.M2 (Freund and Schapire 1997), and the two ways to resample for it. Each pair of a row i and a wrong class y
// has a weight D(i, y), and these sum to 1. A round grows a tree, in which a row weighs as much as its pairs. With h(y)
// the share of class y in the row's leaf, and m = h(its own class) − h(y), the tree's pseudo-loss and say are
//
//   ε = Σ D(i, y) (1 − m) / 2,   α = η log((1 − ε) / ε),
//
// and D(i, y) changes in proportion to exp(−α m / 2). A class's vote is Σ α h(y). No round ends the boosting: a tree
// with ε above 1/2 gets a say below 0.
//
// RUSBoost (Seiffert et al. 2010) grows each tree on a fresh balanced sample of the rows, and SMOTEBoost (Chawla et al.
// 2003) on all rows and fresh synthetic ones. Both judge it on the real rows, and on all of them.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "ensembles.hpp"
#include "synthetic.hpp"

namespace skewbench::trees {
namespace {

constexpr double greatest_say = 30;      // which a tree without a fault gets
constexpr double least_say = 1e-11;      // chance, but for rounding
constexpr double least_weight = 1e-100;  // so that no row is lost for good

// Sorting is most of SMOTEBoost's work, so it keeps tables with this many keys in all for the next setting.
constexpr std::size_t most_kept_keys = std::size_t{1} << 23;

class Pairs {
 public:
  explicit Pairs(const Training& training)
      : rows_(training.rows), classes_(rows_.classes()), of_row_(rows_.size()), places_(rows_.size()) {
    weights_.reserve(rows_.size() * (classes_ - 1));
    for (std::size_t rival = 0; rival + 1 < classes_; ++rival)
      weights_.insert(weights_.end(), training.weights.begin(), training.weights.end());
    normalize();
  }

  // They sum to 1.
  std::span<const double> row_weights() const { return of_row_; }

  // (1 − ε) / ε.
  double odds_of(const Tree& tree) {
    find_answers(tree, rows_.values, places_);
    shares_.clear();
    for (const double share : tree.answers) {
      if (classes_ == 2) shares_.push_back(1 - share);
      shares_.push_back(share);
    }
    double right = 0;
    double wrong = 0;
    for_each_pair(shares_, [&](double weight, double own, double other) {
      right += weight * (1 + (own - other));
      wrong += weight * (1 - (own - other));
    });
    return right / wrong;
  }

  // By the last tree.
  void shift(double say) {
    std::vector<double> factors(shares_.size());
    std::ranges::transform(shares_, factors.begin(), [&](double share) { return std::exp(say * share / 2); });
    for_each_pair(factors, [](double& weight, double own, double other) { weight *= other / own; });
    normalize();
  }

 private:
  // Calls work(weight, own, other), with the numbers that `by_leaf` has for the pair's two classes in its row's leaf.
  template <class Work>
  void for_each_pair(const std::vector<double>& by_leaf, Work work) {
    const std::size_t spread = classes_ / rows_.width();
    for (std::size_t own = 0; own < classes_; ++own) {
      for (std::size_t rival = 0; rival + 1 < classes_; ++rival) {
        const std::size_t other = rival < own ? rival : rival + 1;
        for (std::size_t row = rows_.edges[own]; row < rows_.edges[own + 1]; ++row) {
          const double* leaf = &by_leaf[places_[row] * spread];
          work(weights_[rival * rows_.size() + row], leaf[own], leaf[other]);
        }
      }
    }
  }

  void normalize() {
    const double scale = 1 / std::reduce(weights_.begin(), weights_.end());
    std::ranges::fill(of_row_, 0);
    for (auto weight = weights_.begin(); weight != weights_.end();) {
      for (double& sum : of_row_) {
        *weight = std::max(*weight * scale, least_weight);
        sum += *weight++;
      }
    }
  }

  const Rows& rows_;
  std::size_t classes_;
  std::vector<double> weights_;  // each row's with its first wrong class, then each row's with its second, ...
  std::vector<double> of_row_;
  std::vector<std::uint32_t> places_;  // of each row's answer in the last tree
  std::vector<double> shares_;         // that tree's answers, for every class
};

// grow(weights) gives a round's tree.
template <class Grow>
std::vector<Tree> boost_pairs(const Training& training, Boosting boosting, Grow grow) {
  Pairs pairs(training);
  std::vector<Tree> trees;
  double total = 0;
  for (std::size_t round = 0; round < boosting.rounds; ++round) {
    Tree tree = grow(pairs.row_weights());
    const double log_odds = std::log(pairs.odds_of(tree));
    if (std::abs(log_odds) < least_say) continue;
    const double say = std::clamp(boosting.eta * log_odds, -greatest_say, greatest_say);
    pairs.shift(say);
    // Of two classes, the score is the second's vote less the first's.
    for (double& answer : tree.answers) answer = say * (training.rows.classes() == 2 ? 2 * answer - 1 : answer);
    total += std::abs(say);
    trees.push_back(std::move(tree));
  }
  for (Tree& tree : trees)
    for (double& answer : tree.answers) answer /= total;
  return trees;
}

}  // namespace

std::vector<Tree> rusboost(const Training& training, Boosting boosting) {
  Learner learner(training, training.table_for_balanced(boosting.rounds));
  Draws draws(training.seed);
  UnderSampler sampler(training);
  std::vector<double> own(training.balanced_size());
  return boost_pairs(training, boosting, [&](std::span<const double> weights) {
    const Chosen rows = sampler.draw(draws);
    std::ranges::transform(rows, own.begin(), [&](std::size_t row) { return weights[row]; });
    learner.choose(rows);
    return learner.grow(own, draws);
  });
}

// The paper leaves a synthetic row's weight open. Here it has its seed's: a fixed one would keep rows that are long
// since learnt as heavy as ever, and boosting would stall.
std::vector<Tree> smoteboost(const Training& training, Boosting boosting, const Synthesis& synthesis,
                             std::vector<Table>& kept) {
  const Rows& real = training.rows;
  Learner learner(training, nullptr);
  Draws draws(training.seed);
  Draws row_draws(~training.seed);  // apart, so that the rows do not depend on the trees
  std::vector<Synthesizer> makers;
  makers.reserve(real.classes());
  for (std::size_t label = 0; label < real.classes(); ++label)
    makers.emplace_back(real, label, synthesis.counts[label], synthesis.neighbours);

  Rows rows{real.columns};
  for (std::size_t label = 0; label < real.classes(); ++label) {
    for (const double* values : real.of_class(real.values, label)) rows.add(values, label);
    for (std::size_t i = 0; i < synthesis.counts[label]; ++i) rows.add(makers[label].row(i), label);
  }
  std::vector<double> weights(rows.size());
  const std::size_t rounds_to_keep = most_kept_keys / (rows.size() * rows.columns);
  std::size_t round = 0;
  return boost_pairs(training, boosting, [&](std::span<const double> real_weights) {
    auto next = weights.begin();
    for (std::size_t label = 0; label < real.classes(); ++label) {
      next = std::ranges::copy(real.of_class(real_weights, label), next).out;
      for (const auto& made : makers[label].make(row_draws)) *next++ = real_weights[made.seed];
    }
    const auto make_table = [&] { return Table(rows, training.shape.joins_runs(), 1); };
    std::optional<Table> fresh;
    if (round == kept.size() && round < rounds_to_keep) kept.push_back(make_table());
    learner.choose(rows, round < kept.size() ? kept[round] : fresh.emplace(make_table()));
    ++round;
    return learner.grow(weights, draws);
  });
}

}  // namespace skewbench::trees
