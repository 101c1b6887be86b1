// From a file, or a set of KEEL's partition files, to a two-class table.
#pragma once

#include <filesystem>

#include "data/source.hpp"

namespace skewbench::data {

// Leaves the data set's name and the credit empty. Refuses a bad file.
Loaded read_table(const std::filesystem::path& file, const Options& options);

}  // namespace skewbench::data
