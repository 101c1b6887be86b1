// What the tree methods fit: how each model scores, describes itself and is saved.
#pragma once

#include <cmath>
#include <skewbench/sdk.hpp>

#include "../gradient/model.hpp"
#include "../released.hpp"
#include "../tree.hpp"
#include "parts.hpp"

namespace skewbench::trees {

// A mean probability is moved this far from 0 and 1, so that its logarithm is finite and keeps its order.
inline constexpr double probability_margin = 1e-6;

// From the sum of `count` probabilities: the logit of two classes' mean, or the logarithm of one of more.
inline double log_score(double sum, double count, std::size_t width) {
  const double margin = probability_margin * count;
  return std::log((sum + margin) / (width == 1 ? count - sum + margin : count + static_cast<double>(width) * margin));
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
  std::uint64_t width = 1;  // the scores of a row
  std::vector<Tree> trees;

  Matrix score(const MatrixView& x) const {
    Matrix scores(x.rows(), width);
    const std::span<double> all(scores.data(), scores.size());
    sum_leaves(trees, rows_of(x, columns), all, threads());
    if constexpr (Probabilities)
      for (double& score : all) score = log_score(score, static_cast<double>(trees.size()), width);
    return scores;
  }

  void describe(const Parts& parts) const {
    for (const Tree& tree : trees) describe_tree(parts, tree, static_cast<Index>(width));
    const auto count = static_cast<double>(trees.size());
    if constexpr (Probabilities) parts.shares(count, probability_margin * count);
  }

  // The first format opens with the columns, and this one with 0.
  void serialize(Archive& archive) {
    std::uint64_t first = 0;
    archive(first);
    if (first == 0)
      archive(columns, width, trees);
    else
      *this = {first, 1, released_trees(archive)};
    const auto sound = [&](const Tree& tree) { return is_sound(tree, columns, width, Probabilities ? 0 : -1, 1); };
    if (width == 0 || width > most_classes || !std::ranges::all_of(trees, sound) || (Probabilities && trees.empty()))
      throw std::runtime_error("the saved model is damaged");
  }
};

inline std::uint64_t width_of(const DataView& train) { return train.classes() == 2 ? 1 : train.classes(); }

inline Model<true> averaged(const DataView& train, std::vector<Tree> trees) {
  return {static_cast<std::uint64_t>(train.features()), width_of(train), std::move(trees)};
}

inline Model<false> voting(const DataView& train, std::vector<Tree> trees) {
  if (trees.empty()) train.notice("no tree did better than chance, so every score is 0. Try a greater max_depth.");
  train.fact("trees", static_cast<double>(trees.size()));
  return {static_cast<std::uint64_t>(train.features()), width_of(train), std::move(trees)};
}

struct BoostedModel {
  std::uint64_t columns = 0;
  gradient::Ensemble ensemble;

  Matrix score(const MatrixView& x) const {
    Matrix scores(x.rows(), ensemble.width);
    ensemble.score(rows_of(x, columns), std::span<double>(scores.data(), scores.size()));
    return scores;
  }

  void describe(const Parts& parts) const { describe_ensemble(parts, ensemble); }

  // The first format ends with trees on the rows' own values. This one has none of those, and goes on.
  void serialize(Archive& archive) {
    archive(columns);
    const std::vector<Tree> first_format = released_trees(archive);
    const auto sound = [&](const Tree& tree) {
      return is_sound(tree, columns, 1, -gradient::largest_step, gradient::largest_step);
    };
    if (first_format.empty())
      archive(ensemble.features, ensemble.trees);
    else if (std::ranges::all_of(first_format, sound))
      ensemble = gradient::from_thresholds(first_format);
    if (archive.more()) {
      archive(ensemble.width);
      for (gradient::BinTree& tree : ensemble.trees)
        for (gradient::Fork& fork : tree) archive(fork.share);
    }
    if (!ensemble.is_sound(columns)) throw std::runtime_error("the saved model is damaged");
  }
};

}  // namespace skewbench::trees
