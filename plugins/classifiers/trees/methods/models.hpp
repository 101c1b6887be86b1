// What the tree methods fit: how each model scores, and how it is saved.
#pragma once

#include <cmath>
#include <skewbench/sdk.hpp>

#include "../gradient/model.hpp"
#include "../tree.hpp"

namespace skewbench::trees {

// The logit of a mean probability, moved a millionth towards 1/2 so that it is finite and keeps its order.
inline double log_odds(double sum, double count) {
  const double margin = 1e-6 * count;
  return std::log((sum + margin) / (count - sum + margin));
}

inline std::vector<const double*> rows_of(const MatrixView& x, std::uint64_t columns) {
  if (static_cast<std::uint64_t>(x.cols()) != columns)
    throw std::runtime_error("the rows do not have the model's features");
  std::vector<const double*> rows(x.rows());
  for (std::size_t i = 0; i < rows.size(); ++i) rows[i] = x.data() + i * columns;
  return rows;
}

// Leaves hold probabilities, or else votes.
template <bool Probabilities>
struct Model {
  std::uint64_t columns = 0;
  std::vector<Tree> trees;

  Vector score(const MatrixView& x) const {
    const std::vector<const double*> rows = rows_of(x, columns);
    Vector scores(x.rows());
    sum_leaves(trees, rows, {scores.data(), rows.size()}, threads());
    if constexpr (Probabilities)
      for (double& score : scores) score = log_odds(score, static_cast<double>(trees.size()));
    return scores;
  }

  void serialize(Archive& archive) {
    archive(columns, trees);
    const auto sound = [&](const Tree& tree) { return is_sound(tree, columns, Probabilities ? 0 : -1, 1); };
    if (!std::ranges::all_of(trees, sound) || (Probabilities && trees.empty()))
      throw std::runtime_error("the saved model is damaged");
  }
};

inline Model<true> averaged(const DataView& train, std::vector<Tree> trees) {
  return {static_cast<std::uint64_t>(train.features()), std::move(trees)};
}

inline Model<false> voting(const DataView& train, std::vector<Tree> trees) {
  if (trees.empty()) train.notice("no tree did better than chance, so every score is 0. Try a greater max_depth.");
  train.fact("trees", static_cast<double>(trees.size()));
  return {static_cast<std::uint64_t>(train.features()), std::move(trees)};
}

struct BoostedModel {
  std::uint64_t columns = 0;
  gradient::Ensemble ensemble;

  Vector score(const MatrixView& x) const {
    const std::vector<const double*> rows = rows_of(x, columns);
    Vector scores(x.rows());
    ensemble.score(rows, {scores.data(), rows.size()});
    return scores;
  }

  // The first format ends with trees on the rows' own values. This one has none of those, and goes on.
  void serialize(Archive& archive) {
    std::vector<Tree> first_format;
    archive(columns, first_format);
    const auto sound = [&](const Tree& tree) {
      return is_sound(tree, columns, -gradient::largest_step, gradient::largest_step);
    };
    if (first_format.empty())
      archive(ensemble.features, ensemble.trees);
    else if (std::ranges::all_of(first_format, sound))
      ensemble = gradient::from_thresholds(first_format);
    if (!ensemble.is_sound(columns)) throw std::runtime_error("the saved model is damaged");
  }
};

}  // namespace skewbench::trees
