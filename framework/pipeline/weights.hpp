// The weights that a classifier is fitted with: those of the rows, times those of their classes.
#pragma once

#include "pipeline/recipe.hpp"

namespace skewbench::pipeline {

// Weights, given or returned, are empty for all 1. A classifier that `resamples` balances the classes by their rows, so
// for it the weights only tell the rows of one class apart.
std::vector<double> fitting_weights(const core::Samples& rows, std::vector<double> weights, const Recipe& recipe,
                                    bool resamples);

}  // namespace skewbench::pipeline
