// Discrete AdaBoost (Freund and Schapire 1997) for two classes. A round grows a tree on the weighted rows. If the tree
// is wrong on a share e of the weight, its say is
//
//   α = η log((1 − e) / e),
//
// and the rows that it got wrong gain weight by the factor exp(α). EasyEnsemble (Liu, Wu and Zhou 2009) boosts
// within each of several balanced samples.
#include <algorithm>
#include <cmath>
#include <iterator>
#include <limits>
#include <numeric>
#include <skewbench/sdk/threads.hpp>

#include "ensembles.hpp"

namespace skewbench::trees {
namespace {

// Turns each leaf's probability into a vote of this size.
void set_votes(Tree& tree, double undecided, double size) {
  for (double& answer : tree.answers) answer = answer > undecided ? size : -size;
}

// The weights of the rows that judge each tree.
class Judges {
 public:
  Judges(const Training& training, const Chosen& rows, std::size_t threads)
      : threads_(threads), values_(rows.size()), weights_(rows.size()), wrong_(rows.size()) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      values_[i] = training.rows.values[rows[i]];
      weights_[i] = training.weights[rows[i]];
      negatives_ += training.rows.labels[rows[i]] == 0;
    }
    total_ = std::reduce(weights_.begin(), weights_.end());
  }

  std::span<const double> weights() const { return weights_; }

  // The share of the weight on which a tree with votes of 1 is wrong.
  double error(const Tree& tree) {
    sum_leaves({&tree, 1}, values_, wrong_, threads_);
    for (std::size_t i = 0; i < wrong_.size(); ++i) wrong_[i] = 0.5 + (i < negatives_ ? 0.5 : -0.5) * wrong_[i];
    return std::transform_reduce(weights_.begin(), weights_.end(), wrong_.begin(), 0.0) / total_;
  }

  // Shifts weight to the rows that the last tree got wrong. The others shrink, so that nothing overflows.
  void shift(double error, double say) {
    const double shrink = std::exp(-say);
    const double gain = 1 / (total_ * (error + (1 - error) * shrink));
    const std::array factors{gain * shrink, gain};
    for (std::size_t i = 0; i < weights_.size(); ++i)
      weights_[i] =
          std::max(weights_[i] * factors[static_cast<int>(wrong_[i])], std::numeric_limits<double>::epsilon());
    total_ = std::reduce(weights_.begin(), weights_.end());
  }

 private:
  std::size_t threads_;
  std::vector<const double*> values_;
  std::size_t negatives_ = 0;
  std::vector<double> weights_;
  std::vector<double> wrong_;  // 1 or 0
  double total_ = 0;
};

// On the rows that the learner has chosen. The sizes of the votes sum to `share`.
std::vector<Tree> boost(Learner& learner, Judges judges, Boosting boosting, double share, Draws& draws) {
  std::vector<Tree> trees;
  std::vector<double> says;
  for (std::size_t round = 0; round < boosting.rounds; ++round) {
    Tree tree = learner.grow(judges.weights(), draws);
    set_votes(tree, 0.5, 1);
    const double error = judges.error(tree);
    if (error >= 0.5 - 1e-12) {     // chance, but for rounding
      if (trees.empty()) continue;  // another choice among equal cuts may do better
      break;
    }
    trees.push_back(std::move(tree));
    says.push_back(error > 0 ? boosting.eta * std::log((1 - error) / error) : 1);
    if (error == 0) break;
    judges.shift(error, says.back());
  }
  const double total = std::accumulate(says.begin(), says.end(), 0.0);
  for (std::size_t i = 0; i < trees.size(); ++i) set_votes(trees[i], 0, says[i] / total * share);
  return trees;
}

}  // namespace

std::vector<Tree> adaboost(const Training& training, Boosting boosting) {
  Learner learner(training, &training.table());
  Draws draws(training.seed);
  const Chosen rows = all_rows(training);
  learner.choose(rows);
  return boost(learner, Judges(training, rows, threads()), boosting, 1, draws);
}

std::vector<Tree> easy_ensemble(const Training& training, std::size_t members, Boosting boosting) {
  std::vector<Chosen> samples(members);
  std::ranges::generate(samples, [sampler = UnderSampler(training), draws = Draws(~training.seed)]() mutable {
    return sampler.draw(draws);
  });
  std::vector<std::vector<Tree>> boosted(members);
  const auto make = [&](Learner& learner, std::size_t member, Draws& draws) {
    std::ranges::sort(samples[member]);  // every round then reads the table in order
    learner.choose(samples[member]);
    boosted[member] = boost(learner, Judges(training, samples[member], 1), boosting, 1.0 / members, draws);
  };
  for_each_member(training, training.table_for_balanced(members), members, make);

  std::vector<Tree> trees;
  for (std::vector<Tree>& member : boosted) std::ranges::move(member, std::back_inserter(trees));
  return trees;
}

}  // namespace skewbench::trees
