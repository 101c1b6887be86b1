// The end of `run` and `report`.
#pragma once

#include <filesystem>

#include "store/store.hpp"

namespace skewbench::cli {

// Writes the folder's tables, prints them and their notices, and returns the exit status.
int present(const store::Store& store, const std::filesystem::path& folder, bool pdf = false);

}  // namespace skewbench::cli
