// What rows are called, and how much weight is called rightly and wrongly.
#pragma once

#include "stats/curves.hpp"

namespace skewbench::stats {

// Of the positives, or of one class against the rest.
struct Confusion {
  double tp = 0;
  double fp = 0;
  double tn = 0;
  double fn = 0;

  double positives() const { return tp + fn; }
  double rows() const { return tp + fp + tn + fn; }
  Confusion& operator+=(const Confusion& more);

  void fields(auto& visit) { visit(tp, fp, tn, fn); }
};

Confusion confusion(Scores scores, Labels labels, double threshold, Weights weights = {});

// Where the rows of the first so many cuts are called positive.
Confusion confusion(std::span<const Cut> cuts, std::size_t called);

// Of two classes the threshold decides. Of more, the largest score plus offset does, and the first on a tie.
core::Labels predictions(Scores scores, std::size_t classes, double threshold, std::span<const double> offsets);

struct ConfusionMatrix {
  std::size_t classes = 0;
  std::vector<double> cells;

  ConfusionMatrix() = default;
  explicit ConfusionMatrix(std::size_t count) : classes(count), cells(count * count) {}

  double& at(std::size_t label, std::size_t called) { return cells[label * classes + called]; }
  double at(std::size_t label, std::size_t called) const { return cells[label * classes + called]; }
  std::vector<Confusion> by_class() const;
  ConfusionMatrix& operator+=(const ConfusionMatrix& more);  // an empty one takes the other's size

  void fields(auto& visit) { visit(classes, cells); }
};

ConfusionMatrix confusion_matrix(const ScoredRows& rows);
ConfusionMatrix confusion_matrix(const ScoredRows& rows, Labels called);

// Weights under which each class weighs 1, given the counts of each.
std::vector<double> even_weights(const ScoredRows& rows, std::span<const Confusion> classes);

}  // namespace skewbench::stats
