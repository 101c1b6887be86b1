// This copy of the program: its version, its files and the machine under it.
#pragma once

#include <filesystem>
#include <string>

namespace skewbench::core {

std::string version();

std::filesystem::path program_file();

// The folder above the program's own. All else is found from here, so an install can be moved.
std::filesystem::path install_root();

// share/skewbench: the bundled data, study files and templates.
std::filesystem::path share_folder();

std::string cpu_name();

// The cores that this process may use, which under a batch system are fewer than the machine's.
unsigned usable_cores();

// SKEWBENCH_PYTHON, or else python3.
std::string python_program();

// The value of an environment variable; empty if it is not set.
std::string environment(const char* name);

}  // namespace skewbench::core
