// The commands, each defined in the file of its name.
#pragma once

#include "cli/command.hpp"

namespace skewbench::cli {

// Comparing methods

// Data

// Writing a method
Command plugin_new_command();

// Using a method

}  // namespace skewbench::cli
