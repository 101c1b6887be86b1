#include "cli/commands.hpp"
#include "cli/dry_run.hpp"
#include "cli/report.hpp"
#include "cli/study_flags.hpp"
#include "jobs/compare.hpp"
#include "run/division.hpp"
#include "run/forecast.hpp"

namespace skewbench::cli {
namespace {

namespace fs = std::filesystem;

std::optional<store::Shard> read_shard(const Arguments& arguments) {
  const std::optional<std::string> text = arguments.text("shard");
  if (!text) return std::nullopt;
  store::Shard shard;
  std::sscanf(text->c_str(), "%5u/%5u", &shard.number, &shard.count);
  if (*text != fmt::format("{}/{}", shard.number, shard.count) || shard.number < 1 || shard.number > shard.count ||
      shard.count > store::most_shards)
    throw core::Refusal("--shard {}: give I/N, with I from 1 to N and N at most {}.", *text, store::most_shards);
  return shard;
}

int run_study(const Arguments& arguments) {
  const unsigned workers = job_count(arguments);
  const std::optional<store::Shard> shard = read_shard(arguments);
  auto [plan, folder, claim] = plan_run(arguments);
  if (plan.cells().empty()) {
    tell("None of the data sets is at hand, so there is nothing to compute.");
    return failed;
  }
  if (shard) run::assign_shards(plan, shard->count);
  if (arguments.has("dry-run")) {
    const run::Workload workload = jobs::preview(plan, folder, shard);
    print(describe_work(plan, workload));
    std::ranges::for_each(run::forecast(plan, workload.to_compute, workers).warnings, tell);
    return plan.has_all_public_data() ? done : failed;
  }

  const jobs::Comparison compared = jobs::compare(plan, folder, shard, workers, tell);
  if (compared.interrupted) {
    if (!shard) present(*compared.store, folder);
    tell(fmt::format("Interrupted, with {} stored. The same command goes on from here.",
                     core::counted(compared.computed, "more cell")));
    return interrupted;
  }
  if (!shard) return present(*compared.store, folder);
  tell(fmt::format("Shard {}/{} has ended, and {} failed. For the tables: skewbench report {}", shard->number,
                   shard->count, core::counted(compared.failed, "cell"), core::shell_word(folder.string())));
  return compared.failed == 0 && plan.has_all_public_data() ? done : failed;
}

}  // namespace

Command run_command() {
  const std::vector<Flag> flags = study_flags(
      {output_flag,
       jobs_flag,
       reuse_flag,
       {"dry-run", "", "Check everything and count the work, but compute and write nothing"},
       {"shard", "I/N", "Compute only the Ith of N equal shares of the work; skewbench report joins them"}});
  return {"run", "STUDY.toml|DIR|DATA...", "Compare methods by cross-validation, and write a report", flags, run_study};
}

}  // namespace skewbench::cli
