// The effects of any model, by sampling orders of the columns (Strumbelj and Kononenko, JMLR 11, 2010).
#pragma once

#include "effects/background.hpp"
#include "effects/exact.hpp"

namespace skewbench::effects {

// `scores` says for each row which of its scores to explain.
Effects sampled_effects(const pipeline::LiveModel& live, const core::Matrix& rows, const core::Labels& scores);

}  // namespace skewbench::effects
