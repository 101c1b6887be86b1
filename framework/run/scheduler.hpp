// Spreading cells over worker processes.
#pragma once

#include "run/open_split.hpp"

namespace skewbench::run {

// Computes the cells on up to `jobs` workers. `finished` gets each outcome, failures too; `tick` is called about ten
// times a second. Returns false if SIGINT or SIGTERM stopped the work. No worker outlives the call.
bool compute(const study::Plan& plan, const Cells& cells, const Forecast& forecast, unsigned jobs,
             const Finished& finished, const std::function<void()>& tick);

}  // namespace skewbench::run
