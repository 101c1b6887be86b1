// The commands, each defined in the file of its name.
#pragma once

#include "cli/command.hpp"

namespace skewbench::cli {

// Comparing methods

// Data

// Writing a method

// Using a method

}  // namespace skewbench::cli
