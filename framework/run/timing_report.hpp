// The tables, figures and data files of a timing. Their names differ from a run's, so both can share a folder.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "run/timing.hpp"

namespace skewbench::run {

// Every file that write_timings() may replace, for this many data sets.
std::vector<std::filesystem::path> timing_files(const std::filesystem::path& folder, std::size_t sets);

// Returns the tables for a terminal of this width.
std::string write_timings(const Timings& timings, const std::filesystem::path& folder, std::size_t width);

}  // namespace skewbench::run
