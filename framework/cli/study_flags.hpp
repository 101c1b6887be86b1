// A study from the command line: a study file, or data with flags in its place.
#pragma once

#include <filesystem>

#include "cli/command.hpp"
#include "study/study.hpp"

namespace skewbench::cli {

// The installed methods. Says which libraries were left out.
host::Registry find_methods();

// Those of these names among: output, jobs, seed, sampler, classifier, folds, repeats, scale, tune-folds, tune-metric.
std::vector<Flag> common_flags(std::initializer_list<std::string_view> names);

// Those flags, and the ones that say how to read the data.
std::vector<Flag> study_flags(std::initializer_list<std::string_view> names);

bool is_study_file(const std::filesystem::path& operand);

// From the first operand, which is a study file or data.
study::Study read_study(const Arguments& arguments);

// -o, or else results/NAME.
std::filesystem::path result_folder(const Arguments& arguments, const study::Study& study);

// -j, or else every core.
unsigned job_count(const Arguments& arguments);

}  // namespace skewbench::cli
