// Handing a study's shards to Slurm.
#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

namespace skewbench::run {

struct Submission {
  std::vector<std::string> run;     // the words of a shard's command, without --shard
  std::vector<std::string> report;  // and of the report's
  std::filesystem::path folder;     // absolute; the scripts and logs go to its slurm/
  std::uint32_t shards = 1;
  std::set<std::uint32_t> needed;  // the shards that have cells to compute
  std::uint32_t at_once = 0;       // how many of them may run together; 0 for any number
  std::vector<std::string> sbatch_options;
};

struct Job {
  std::string number;
  std::string cluster;  // empty for the local one
};

struct Jobs {
  Job array;
  Job report;
};

// The folder's files that a submission would replace, and whether an earlier one wrote them.
std::vector<std::filesystem::path> script_files(const std::filesystem::path& folder);
bool wrote_scripts(const std::filesystem::path& folder);

// Refuses while an earlier submission for this folder is still queued or running.
void refuse_if_queued(const std::filesystem::path& folder);

// Submits one job array, and a report job that waits for it to end, well or badly. Refuses where sbatch does.
Jobs submit(const Submission& submission);

}  // namespace skewbench::run
