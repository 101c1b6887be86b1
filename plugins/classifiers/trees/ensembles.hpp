// The ways to fit trees. Each is defined in docs/trees.md. self_paced, adaboost and easy_ensemble need two classes.
#pragma once

#include <cstddef>
#include <vector>

#include "learner.hpp"

namespace skewbench::trees {

// The mean of these trees' leaves is a probability.
std::vector<Tree> single_tree(const Training& training);
std::vector<Tree> forest(const Training& training, std::size_t trees);
std::vector<Tree> balanced_forest(const Training& training, std::size_t trees);
std::vector<Tree> self_paced(const Training& training, std::size_t members, std::size_t bins);

struct Boosting {
  std::size_t rounds = 50;
  double eta = 1;
};

struct Synthesis {
  std::vector<std::size_t> counts;  // of each class's new rows in a round
  std::size_t neighbours = 5;
};

// The sum of these trees' leaves is a vote from -1 to 1. There are none if no tree did better than chance.
std::vector<Tree> adaboost(const Training& training, Boosting boosting);
std::vector<Tree> rusboost(const Training& training, Boosting boosting);
std::vector<Tree> easy_ensemble(const Training& training, std::size_t members, Boosting boosting);

// `kept` has the tables of the first rounds, for other fits with the same rows, seed, synthesis and joining of runs.
std::vector<Tree> smoteboost(const Training& training, Boosting boosting, const Synthesis& synthesis,
                             std::vector<Table>& kept);

}  // namespace skewbench::trees
