#include "run/slurm.hpp"

#include <unistd.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/install.hpp"
#include "core/program.hpp"
#include "core/text.hpp"

namespace skewbench::run {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view script_opening = "#!/bin/sh\n# Written by skewbench submit.\n";

fs::path jobs_file(const fs::path& folder) { return folder / "slurm/jobs"; }

std::string shell_command(std::vector<std::string> words) {
  std::ranges::transform(words, words.begin(), core::shell_word);
  return core::join(words, " ");
}

// The lines that a command prints, of which `program` is the part of Slurm that it calls.
std::vector<std::string> ask_slurm(const std::string& program, const std::vector<std::string>& words) {
  if (!core::is_installed(program))
    throw core::Refusal("{} was not found. Submit from a machine that has Slurm, or use run --shard I/N.", program);
  const std::optional<std::string> output = core::output_of(words);
  if (!output) throw core::Refusal("{} failed, as it says above. Correct that, and submit again.", program);
  return core::split(*output, '\n');
}

// "1-3,7".
std::string array_ranges(const std::set<std::uint32_t>& numbers) {
  std::string text;
  for (const std::uint32_t number : numbers) {
    if (!numbers.contains(number - 1))
      text += fmt::format("{}{}", text.empty() ? "" : ",", number);
    else if (!numbers.contains(number + 1))
      text += fmt::format("-{}", number);
  }
  return text;
}

std::set<std::string> variable_names() {
  std::set<std::string> names;
  for (char** entry = environ; *entry != nullptr; ++entry) names.insert(core::split(*entry, '=').front());
  return names;
}

// Whatever --export passes on, a job must find the plugins, Python and data that the study was checked with. It
// downloads nothing, and a mirror's address may hold a password.
std::string exports(const std::vector<std::string>& options) {
  static const std::set<std::string> needed{
      "CONDA_PREFIX",     "HOME",       "LD_LIBRARY_PATH", "PATH",        "PYTHONHOME",
      "PYTHONNOUSERSITE", "PYTHONPATH", "PYTHONUSERBASE",  "VIRTUAL_ENV", "XDG_CACHE_HOME"};
  std::string given = ' ' + core::join(options, " ");
  std::ranges::replace(given, ',', ' ');
  std::string lines;
  for (const std::string& name : variable_names()) {
    const bool ours = name.starts_with("SKEWBENCH_") && name != "SKEWBENCH_MIRROR" &&
                      name.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == std::string::npos;
    const bool set_by_user =
        given.find(' ' + name + '=') != std::string::npos || given.find("--export=" + name + '=') != std::string::npos;
    if ((ours || needed.contains(name)) && !set_by_user)
      lines += fmt::format("export {}={}\n", name, core::shell_word(core::environment(name.c_str())));
  }
  return lines;
}

// With --quiet, in any spelling, sbatch queues a job and keeps its number to itself.
std::vector<std::string> without_quiet(const std::vector<std::string>& options) {
  std::vector<std::string> kept;
  for (std::string option : options) {
    if (option.starts_with("--qu") && std::string_view("--quiet").starts_with(option)) continue;
    const std::size_t switches = option.starts_with('-') ? option.find_first_not_of("HOQsvW", 1) : 0;
    std::string start = option.substr(0, switches);
    if (std::erase(start, 'Q') > 0) option.replace(0, switches, start);
    if (option != "-") kept.push_back(option);
  }
  return kept;
}

// From a line "123" or "123;cluster".
std::optional<Job> read_job(std::string_view line) {
  const std::vector<std::string> parts = core::split(core::trim(line), ';');
  if (parts[0].empty() || parts[0].find_first_not_of("0123456789") != std::string::npos) return std::nullopt;
  return Job{parts[0], parts.size() > 1 ? parts[1] : ""};
}

std::string line_of(const Job& job) { return job.number + (job.cluster.empty() ? "" : ';' + job.cluster) + '\n'; }

// The user's options come after those that they may replace, and before those that make the job what it is.
Job sbatch(const Submission& submission, const std::string& name, const std::string& command,
           const std::vector<std::string>& binding) {
  const fs::path folder = submission.folder / "slurm";
  const fs::path script = folder / (name + ".sh");
  const bool of_array = name == "shard";
  std::string log = core::join(core::split(folder.string(), '%'), "%%") + (of_array ? "/shard-%a.log" : "/report.log");
  std::string redirection;
  // Slurm drops a backslash from a log's path, and then fills in no number. The script must open such a log itself.
  if (log.find('\\') != std::string::npos) {
    log = "/dev/null";
    redirection = fmt::format("exec >{}/{}.log 2>&1\n", core::shell_word(folder.string()),
                              of_array ? "shard-\"$SLURM_ARRAY_TASK_ID\"" : "report");
  }
  core::write_file(
      script, fmt::format("{}{}{}cd {} && exec {}\n", script_opening, redirection, exports(submission.sbatch_options),
                          core::shell_word(fs::current_path().string()), command));

  std::vector<std::string> words{"sbatch", "--parsable", "--job-name=skewbench-" + name, "--output=" + log};
  std::ranges::copy(without_quiet(submission.sbatch_options), std::back_inserter(words));
  words.insert(words.end(), binding.begin(), binding.end());
  words.push_back(script);
  std::optional<Job> job;
  for (const std::string& line : ask_slurm("sbatch", words))  // a site's wrapper may print more
    if (const auto found = read_job(line)) job = found;
  if (!job) throw core::Refusal("sbatch gave no job number. Check the options after --, and see squeue.");
  return *job;
}

// Asking for a job that Slurm has forgotten is an error, so all are listed, whatever the user's own filters hide.
std::vector<std::string> queued_on(const std::string& cluster) {
  std::vector<std::string> words{"env", "-u", "SLURM_CLUSTERS"};
  for (const std::string& name : variable_names())
    if (name.starts_with("SQUEUE_")) words.insert(words.end(), {"-u", name});
  words.insert(words.end(), {"squeue", "--all", "--noheader", "--format=%F"});
  if (!cluster.empty()) words.push_back("--clusters=" + cluster);
  return ask_slurm("squeue", words);
}

}  // namespace

std::vector<fs::path> script_files(const fs::path& folder) {
  std::vector<fs::path> files;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder / "slurm", absent))
    for (const char* name : {"shard.sh", "report.sh", "jobs", "report.log", "shard-*.log"})
      if (core::matches(name, entry.path().filename().string())) files.push_back(entry.path());
  return files;
}

// A submission writes the shards' script before any other file.
bool wrote_scripts(const fs::path& folder) {
  const fs::path first = folder / "slurm/shard.sh";
  std::error_code absent;
  return fs::is_regular_file(first, absent) && core::read_file(first).starts_with(script_opening);
}

void refuse_if_queued(const fs::path& folder) {
  if (!fs::exists(jobs_file(folder))) return;
  for (const std::string& line : core::split(core::read_file(jobs_file(folder)), '\n')) {
    const std::optional<Job> job = read_job(line);
    if (job && std::ranges::count(queued_on(job->cluster), job->number) > 0)
      throw core::Refusal("{0}: job {1} is still queued or running for this folder. Wait for it, or scancel {2}{1}.",
                          folder.string(), job->number, job->cluster.empty() ? "" : "-M " + job->cluster + ' ');
  }
}

Jobs submit(const Submission& submission) {
  for (const std::string& option : submission.sbatch_options)
    if (option.starts_with("--ar") || option.starts_with("-a") || option.starts_with("--wr"))
      throw core::Refusal(
          "{}: submit makes the job array itself. Remove this option; --at-once N gives it the limit %N.", option);

  Jobs jobs;
  const std::string throttle = submission.at_once > 0 ? fmt::format("%{}", submission.at_once) : "";
  try {
    jobs.array =
        sbatch(submission, "shard",
               fmt::format("{} --shard \"$SLURM_ARRAY_TASK_ID\"/{}", shell_command(submission.run), submission.shards),
               {"--array=" + array_ranges(submission.needed) + throttle});
  } catch (const core::Refusal& refusal) {
    throw core::Refusal("{} If it blames the job array, give fewer --shards than the cluster's MaxArraySize.",
                        refusal.what());
  }
  core::write_file(jobs_file(submission.folder), line_of(jobs.array));
  std::vector<std::string> binding{"--dependency=afterany:" + jobs.array.number};
  if (!jobs.array.cluster.empty()) binding.push_back("--clusters=" + jobs.array.cluster);  // of those that -M offered
  try {
    jobs.report = sbatch(submission, "report", shell_command(submission.report), binding);
  } catch (const core::Refusal&) {
    throw std::runtime_error(
        fmt::format("The shards are queued as job {}, but sbatch refused the report. When they end: {}",
                    jobs.array.number, shell_command(submission.report)));
  }
  core::write_file(jobs_file(submission.folder), line_of(jobs.array) + line_of(jobs.report));
  return jobs;
}

}  // namespace skewbench::run
