// Whether the scores of a table could be trusted: the checks for leaks, dependent rows and over-sampling.
#pragma once

#include "core/dataset.hpp"

namespace skewbench::data::audit {

// Adds to the findings of a data set that is otherwise complete.
void examine(core::Dataset& dataset);

}  // namespace skewbench::data::audit
