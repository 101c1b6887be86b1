#include "jobs/compare.hpp"

#include <fstream>

#include "report/report.hpp"
#include "run/scheduler.hpp"

namespace skewbench::jobs {
namespace {

namespace fs = std::filesystem;

// A commit syncs the disk, which takes longer than many a cell. This much finished work may wait for one.
constexpr process::Seconds longest_uncommitted{0.25};

// Tables are often shared without their store, and are then known by their summary.
bool holds_our_tables(const fs::path& folder) {
  std::string header;
  std::getline(std::ifstream(folder / "summary.csv"), header);
  return store::has_results(folder) || header.starts_with("dataset,method,metric,mean,sd,n");
}

}  // namespace

void check_folder(const core::Outline& outline, const fs::path& folder) {
  const std::vector<fs::path> inputs(outline.inputs.begin(), outline.inputs.end());
  core::refuse_overwriting(store::store_file(folder), inputs);
  const bool ours = holds_our_tables(folder);
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, absent)) {
    if (!report::is_report_file(entry.path().filename())) continue;
    core::refuse_overwriting(entry.path(), inputs);
    if (!ours)
      throw core::Refusal(
          "{}: Skewbench did not write this file, and would replace it. Move it, or use another folder.",
          entry.path().string());
  }
}

run::Workload preview(const study::Plan& plan, const fs::path& folder, std::optional<store::Shard> shard) {
  std::error_code absent;
  // On its first run a shard finds nothing of its own among its fellows, and need not open them all. Later the study
  // may have changed, and with it the division.
  const bool first_run = shard && !fs::exists(store::store_file(folder, *shard), absent);
  run::Stored stored;
  for (const store::Shard other : store::stored_shards(folder)) {
    if (first_run && other.count == shard->count) continue;
    const fs::path file = store::store_file(folder, other);
    try {
      stored.add(plan, store::Store(file, false));
    } catch (const core::Refusal&) {
      if (fs::exists(file, absent)) throw;  // or else a report has just moved its cells to the store that comes last
    }
  }
  if (fs::exists(store::store_file(folder), absent)) stored.add(plan, store::Store(store::store_file(folder), false));
  return find_workload(plan, stored, shard ? std::optional(shard->number) : std::nullopt);
}

Comparison compare(const study::Plan& plan, const fs::path& folder, std::optional<store::Shard> shard, unsigned workers,
                   const study::Tell& tell) {
  Comparison result{shard ? store::FolderLock::for_shard(folder, *shard) : store::FolderLock::for_run(folder), {}};
  run::Workload workload = shard ? preview(plan, folder, shard) : run::Workload();
  result.store =
      std::make_unique<store::Store>(shard ? store::store_file(folder, *shard) : store::store_file(folder), true);
  store::Store& store = *result.store;
  if (!shard) {
    result.lock.fold_shards_into(store);
    workload = run::find_workload(plan, run::Stored().add(plan, store));
  }
  std::string line = workload.describe();
  if (!workload.to_compute.empty()) {
    line += " on " + core::counted(workers, "worker");
    for (const std::string& remark : plan.code.remarks()) line += ", " + remark;
  }
  tell(line + '.');

  if (!workload.to_compute.empty() && fs::exists(folder / "summary.csv"))
    tell(fmt::format("Until this ends, summary.csv and the other tables in {} are those of an earlier run.",
                     folder.string()));
  const run::Forecast forecast = run::forecast(plan, workload.to_compute, workers);
  std::ranges::for_each(forecast.warnings, tell);

  store.set_layout(plan.layout);
  const auto keep = [&](study::CellId id, const run::FinishedCell& finished) {
    store.put(plan.series(id).ingredients.key(), {plan.split(id).repeat, plan.split(id).fold}, finished.cell);
    ++result.computed;
    result.failed += finished.cell.status == core::Status::ok ? 0 : 1;
  };
  auto commit_when_due = [&store, committed = process::Clock::now()]() mutable {
    if (process::Clock::now() - committed < longest_uncommitted) return;
    store.commit();
    committed = process::Clock::now();
  };
  result.interrupted = !run::compute(plan, workload.to_compute, forecast, workers, keep, commit_when_due);
  store.commit();
  return result;
}

}  // namespace skewbench::jobs
