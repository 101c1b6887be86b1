// Dividing a study's cells in a way that keeps together those that share a sampler or a fit.
#pragma once

#include "run/forecast.hpp"

namespace skewbench::run {

// Batches of cells of one split each, in the order in which to compute them.
std::vector<Cells> divide_into_batches(const study::Plan& plan, const Cells& cells, const Forecast& forecast);

// Gives each cell to one of `count` shards, so that their costs are about equal.
void assign_shards(study::Plan& plan, std::uint32_t count);

}  // namespace skewbench::run
