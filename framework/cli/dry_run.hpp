// What `run --dry-run` prints.
#pragma once

#include "run/workload.hpp"

namespace skewbench::cli {

// The data sets with their fits, a line for each method, and the total.
std::string describe_work(const study::Plan& plan, const run::Workload& workload);

}  // namespace skewbench::cli
