#include "cli/commands.hpp"
#include "cli/report.hpp"
#include "cli/study_flags.hpp"
#include "core/install.hpp"
#include "jobs/compare.hpp"
#include "run/division.hpp"
#include "run/slurm.hpp"

namespace skewbench::cli {
namespace {

namespace fs = std::filesystem;

run::Submission describe_jobs(const Arguments& arguments, const fs::path& folder, std::uint32_t shards) {
  const std::string program = core::program_file();
  run::Submission submission;
  submission.folder = fs::absolute(folder);
  submission.run = {program, "run", "-o", submission.folder};
  for (const auto& [flag, values] : arguments.flags)
    for (const std::string& value : values)
      if (flag != "output" && flag != "shards" && flag != "at-once" && flag != "reuse")
        submission.run.push_back("--" + flag + (value.empty() ? "" : '=' + value));
  for (const std::string& operand : arguments.operands)
    submission.run.push_back(is_study_file(operand) ? fs::absolute(operand).string() : operand);
  submission.report = {program, "report", submission.folder};
  submission.shards = shards;
  submission.sbatch_options = arguments.passed_on;
  return submission;
}

int submit_study(const Arguments& arguments) {
  arguments.required("shards");
  const std::uint32_t shards = *arguments.integer("shards", 1, store::most_shards);
  const std::uint32_t at_once = arguments.integer("at-once", 1, store::most_shards).value_or(0);
  job_count(arguments);

  // Planning here also fetches the data, for which a compute node may have no network.
  auto [plan, folder, claim] = plan_run(arguments);
  run::assign_shards(plan, shards);
  for (const fs::path& file : run::script_files(folder)) claim.replace(file, run::wrote_scripts(folder));
  run::refuse_if_queued(folder);

  run::Submission submission = describe_jobs(arguments, folder, shards);
  submission.at_once = at_once;
  {
    // Held only so far: the first shard may start before sbatch returns.
    const auto lock = store::FolderLock::for_run(folder);
    store::Store store(store::store_file(folder), true);
    lock.fold_shards_into(store);
    jobs::take_reusable(plan, std::nullopt, store);
    const run::Workload workload = run::renew(plan, store);
    tell(workload.describe() + '.');
    store.set_layout(plan.layout);
    store.commit();
    if (workload.to_compute.empty()) return present(store, folder);
    for (const study::CellId cell : workload.to_compute) submission.needed.insert(plan.series(cell).shards[cell.split]);
  }

  const run::Jobs queued = run::submit(submission);
  print(fmt::format("Submitted {} of {} as job array {}, and the report as job {}.\n", submission.needed.size(),
                    core::counted(shards, "shard"), queued.array.number, queued.report.number));
  tell(fmt::format("The logs go to {}, and the tables to {}.", (folder / "slurm").string(), folder.string()));
  if (fs::exists(folder / "summary.csv"))
    tell("Until the report job ends, summary.csv and the other tables there are those of an earlier run.");
  return plan.has_all_public_data() ? done : failed;
}

}  // namespace

Command submit_command() {
  const std::vector<Flag> flags = study_flags({{"shards", "N", "How many jobs (shards) to divide the study into"},
                                               {"at-once", "N", "Run at most this many shards at a time"},
                                               output_flag,
                                               reuse_flag,
                                               jobs_flag});
  return {"submit", "STUDY.toml|DATA...", "Run a study as a Slurm job array; options after -- go to sbatch",
          flags,    submit_study,         true};
}

}  // namespace skewbench::cli
