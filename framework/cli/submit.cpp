#include "cli/commands.hpp"
#include "cli/report.hpp"
#include "cli/study_flags.hpp"
#include "core/install.hpp"
#include "run/run.hpp"
#include "run/slurm.hpp"

namespace skewbench::cli {
namespace {

namespace fs = std::filesystem;

run::Submission describe_jobs(const Arguments& arguments, const fs::path& folder, std::uint32_t shards) {
  const std::string program = core::program_file();
  run::Submission submission;
  submission.folder = fs::absolute(folder);
  submission.run = {program, "run", fs::absolute(arguments.operands.front()), "-o", submission.folder};
  for (const std::string flag : {"seed", "jobs"})
    if (const auto value = arguments.text(flag)) submission.run.insert(submission.run.end(), {"--" + flag, *value});
  submission.report = {program, "report", submission.folder};
  submission.shards = shards;
  submission.sbatch_options = arguments.passed_on;
  return submission;
}

int submit_study(const Arguments& arguments) {
  if (!is_study_file(arguments.operands.front()))
    throw core::Refusal("{}: submit takes a study file. Write one that names this data.", arguments.operands.front());
  arguments.required("shards");
  const std::uint32_t shards = *arguments.integer("shards", 1, store::most_shards);
  job_count(arguments);

  // Planning here also fetches the data, for which a compute node may have no network.
  study::Plan plan = study::make_plan(read_study(arguments), study::Plan::Purpose::compare, tell);
  study::assign_shards(plan, shards);
  const fs::path folder = result_folder(arguments, plan.study);
  run::check_folder(plan.layout.outline, folder);
  run::refuse_foreign_scripts(folder);
  run::refuse_if_queued(folder);

  run::Submission submission = describe_jobs(arguments, folder, shards);
  {
    // Held only so far: the first shard may start before sbatch returns.
    const auto lock = store::FolderLock::for_run(folder);
    store::Store store(store::store_file(folder), true);
    lock.fold_shards_into(store);
    const run::Workload workload = run::find_workload(plan, store);
    tell(workload.describe() + '.');
    store.set_layout(plan.layout);
    store.commit();
    if (workload.to_compute.empty()) return present(store, folder);
    for (const study::CellId cell : workload.to_compute) submission.needed.insert(plan.series(cell).shards[cell.split]);
  }

  const run::Jobs jobs = run::submit(submission);
  print(fmt::format("Submitted {} of {} as job array {}, and the report as job {}.\n", submission.needed.size(),
                    core::counted(shards, "shard"), jobs.array, jobs.report));
  tell(fmt::format("The logs go to {}, and the tables to {}.", (folder / "slurm").string(), folder.string()));
  return plan.has_all_public_data() ? done : failed;
}

}  // namespace

Command submit_command() {
  std::vector<Flag> flags = common_flags({"output", "jobs", "seed"});
  flags.insert(flags.begin(), {"shards", "N", "How many parts to split the study into"});
  return {"submit", "STUDY.toml", "Run a study as a Slurm job array; options after -- go to sbatch",
          flags,    submit_study, true};
}

}  // namespace skewbench::cli
