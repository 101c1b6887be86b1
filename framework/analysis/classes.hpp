// How a method does on each class, where a data set has more than two.
#pragma once

#include <cmath>

#include "core/cell.hpp"
#include "core/outline.hpp"
#include "stats/confusion.hpp"

namespace skewbench::analysis {

inline std::size_t class_count(const core::DatasetInfo& set) { return std::max<std::size_t>(2, set.classes.size()); }

// Negatives per positive, or the rows of the largest class for each of the smallest.
double imbalance(const core::DatasetInfo& set);

// One class, over all splits.
struct ClassOutcome {
  stats::Confusion counts;    // against the rest
  std::size_t rows = 0;       // whatever they weigh; a repeat counts them again
  std::size_t untested = 0;   // the splits whose test part has none of its rows
  std::size_t untrained = 0;  // those whose test part has all
  std::size_t missed = 0;     // and those in which it has test rows, and none is found

  bool never_found() const { return counts.positives() > 0 && counts.tp == 0; }
  double recall() const { return counts.positives() > 0 ? counts.tp / counts.positives() : NAN; }
  double precision() const { return counts.tp > 0 ? counts.tp / (counts.tp + counts.fp) : 0; }
};

void add_split(std::vector<ClassOutcome>& classes, const core::DatasetInfo& set, const core::Split& split,
               const stats::ConfusionMatrix& matrix);

}  // namespace skewbench::analysis
