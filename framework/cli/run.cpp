#include <array>

#include "cli/commands.hpp"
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

int dry_run(const study::Plan& plan, const run::Workload& workload, unsigned workers) {
  std::vector<std::array<std::size_t, 2>> counts(plan.layout.series.size());  // cells and fits to compute
  std::size_t fits = 0;
  for (const study::CellId cell : workload.to_compute) {
    ++counts[cell.series][0];
    counts[cell.series][1] += plan.count_fits(cell);
    fits += plan.count_fits(cell);
  }
  const core::Outline& outline = plan.layout.outline;
  std::string text;
  for (std::uint32_t index = 0; index < counts.size(); ++index) {
    const store::Series& series = plan.layout.series[index];
    const bool first = index == 0 || plan.layout.series[index - 1].dataset != series.dataset;
    if (first) text += outline.datasets[series.dataset].name + '\n';
    text += fmt::format("  {:<28} {:>13}, {:>11}, {:>10}\n", outline.methods[series.method].name,
                        core::counted(plan.pairing(index).tried(plan.study.tuning), "setting"),
                        core::counted(counts[index][0], "cell"), core::counted(counts[index][1], "fit"));
  }
  print(core::printable(text) + fmt::format("{}, with {}.\n", workload.describe(), core::counted(fits, "fit")));
  std::ranges::for_each(run::forecast(plan, workload.to_compute, workers).warnings, tell);
  return plan.has_all_public_data() ? done : failed;
}

int run_study(const Arguments& arguments) {
  const unsigned workers = job_count(arguments);
  const std::optional<store::Shard> shard = read_shard(arguments);
  auto [plan, folder, claim] = plan_run(arguments);
  if (shard) run::assign_shards(plan, shard->count);
  if (arguments.has("dry-run")) return dry_run(plan, jobs::preview(plan, folder, shard), workers);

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
  const std::vector<Flag> flags =
      study_flags({output_flag,
                   jobs_flag,
                   {"dry-run", "", "Check everything and count the work, but compute and write nothing"},
                   {"shard", "I/N", "Compute only the Ith of N equal parts; report folds the parts together"}});
  return {"run", "STUDY.toml|DIR|DATA...", "Cross-validate samplers and classifiers, and write the tables", flags,
          run_study};
}

}  // namespace skewbench::cli
