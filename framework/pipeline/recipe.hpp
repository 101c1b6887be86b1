// One setting of one method, in full: all that it takes to go from prepared rows to a decision.
#pragma once

#include <optional>
#include <vector>

#include "host/code.hpp"
#include "pipeline/classes/decomposition.hpp"
#include "stats/calibration.hpp"

namespace skewbench::pipeline {

struct SamplerStep {
  host::Use use;
  bool skip_on_error = false;

  bool operator==(const SamplerStep&) const = default;
};

struct Recipe {
  std::vector<SamplerStep> samplers;  // each takes the rows of the one before
  host::Use classifier;
  std::optional<double> weight = 1;     // of a positive row; none for "balanced"
  std::optional<double> threshold = 0;  // none for "tuned"
  std::uint32_t bags = 0;  // bootstraps to sample and fit, whose scores are averaged; 0 for the rows as given
  stats::Calibration calibration = stats::Calibration::none;
  std::optional<Scheme> decompose{};  // ovr or ovo, where the samplers and the classifier are to see one part at a time

  bool decomposes(std::size_t classes) const { return decompose && classes > 2; }

  std::vector<const host::Use*> uses() const {
    std::vector<const host::Use*> all;
    all.reserve(samplers.size() + 1);
    for (const SamplerStep& step : samplers) all.push_back(&step.use);
    if (classifier.method != nullptr) all.push_back(&classifier);
    return all;
  }
};

}  // namespace skewbench::pipeline
