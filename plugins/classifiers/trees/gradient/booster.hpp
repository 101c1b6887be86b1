// Gradient boosting on the log loss. docs/trees.md gives the method, and how its numbers were chosen.
#pragma once

#include <optional>
#include <vector>

#include "basis.hpp"
#include "model.hpp"

namespace skewbench::trees::gradient {

// What is not given is chosen.
struct Settings {
  std::optional<int> rounds;  // with it, boosting is plain: one run on all rows, with XGBoost's trees and defaults
  std::optional<int> max_depth;
  std::optional<double> eta;
  std::optional<double> min_child_weight;
  std::optional<double> lambda;
  std::vector<int> directions;  // of each column, or none: 1 if the score may only rise with it, -1 only fall, or 0
};

struct Boosted {
  Ensemble model;
  std::size_t rounds = 0;
  bool guessed_rounds = false;  // since no rows could be held out
};

Boosted boost(const Examples& examples, const Basis& basis, const Settings& settings, std::uint64_t seed);

}  // namespace skewbench::trees::gradient
