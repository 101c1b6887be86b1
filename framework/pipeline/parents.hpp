// The real row that a synthetic one stands for. A sampler does not say, so it is the nearest of the same class.
#pragma once

#include "core/matrix.hpp"

namespace skewbench::pipeline {

inline constexpr std::uint32_t new_row = UINT32_MAX;

// Replaces each new_row among the `parents` of these rows by an index into `real`. The search for one row is bounded,
// so in a large class of many columns it may end at a row that is only near.
void find_parents(const core::Samples& real, const core::Samples& rows, core::Rows& parents);

}  // namespace skewbench::pipeline
