// A study from the command line: a study file, data, flags, or all three.
#pragma once

#include <filesystem>

#include "cli/output.hpp"
#include "study/plan.hpp"

namespace skewbench::cli {

// The installed methods. Says, once, which libraries were left out.
const host::Registry& find_methods();

inline const Flag output_flag{"output,o", "DIR", "The result folder (default: results/NAME)"};
inline const Flag reuse_flag{"reuse", "DIR",
                             "Copy matching results from this result folder, to save computing them; repeatable", true};
inline const Flag jobs_flag{"jobs,j", "N", "How many worker processes (default: one for each core)"};

// The command's own flags; those of these study keys, or of all with no names; and those on how to read the data.
std::vector<Flag> study_flags(std::vector<Flag> own, std::initializer_list<std::string_view> names = {});

bool is_study_file(const std::filesystem::path& operand);

study::Request read_request(const Arguments& arguments);

// Of a merged folder, the study that has the --method and --dataset.
study::Study read_study(const Arguments& arguments);

// -o; or else the folder that is run again, or results/NAME.
std::filesystem::path result_folder(const Arguments& arguments, const study::Study& study);

struct PlannedRun {
  study::Plan plan;
  std::filesystem::path folder;
  Claim claim;
};

// Without -o or --force, refuses to put another study in the place of a stored one.
PlannedRun plan_run(const Arguments& arguments);

// -j, or else every core.
unsigned job_count(const Arguments& arguments);

}  // namespace skewbench::cli
