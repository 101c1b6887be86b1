// What a model keeps of its training rows, to set later rows against.
#pragma once

#include <optional>
#include <string>

#include "stats/drift.hpp"

namespace skewbench::pipeline {

struct Baseline {
  std::vector<stats::Bins> features;  // one for each source column; none in a model of format 1 or 2
  std::vector<double> encoded_means;  // of the columns that the classifier sees, unless they are raw

  // Of each score. A model that knows its rows by heart scores them unlike new rows, and the models of the inner folds
  // may have another scale than the final one. So both are kept, and the scores have drifted if they are like neither.
  std::vector<stats::Bins> own_scores;
  std::vector<stats::Bins> inner_scores;  // none where nothing was tuned
  std::optional<double> inner_auc;

  std::vector<std::string> group;  // the columns that grouped the rows, if any did
};

}  // namespace skewbench::pipeline
