// Plain rows come with no word on what a sampler has done to them, so it is read from the rows themselves. A wrong
// guess changes only which rows are held out together.
#pragma once

#include "examples.hpp"

namespace skewbench::trees::gradient {

// Sets `groups` and `added`. The rows must lie in one matrix, in the order in which they were given.
void guess_origins(Examples& examples);

}  // namespace skewbench::trees::gradient
