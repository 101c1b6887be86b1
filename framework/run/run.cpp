#include "run/run.hpp"

#include <deque>
#include <fstream>

#include "report/report.hpp"
#include "run/scheduler.hpp"

namespace skewbench::run {
namespace {

namespace fs = std::filesystem;

// A commit syncs the disk, which takes longer than many a cell. This much finished work may wait for one.
constexpr Seconds longest_uncommitted{0.25};

// Tables are often shared without their store, and are then known by their summary.
bool holds_our_tables(const fs::path& folder) {
  std::string header;
  std::getline(std::ifstream(folder / "summary.csv"), header);
  return store::has_results(folder) || header.starts_with("dataset,method,metric,mean,sd,n");
}

}  // namespace

void check_folder(const store::Outline& outline, const fs::path& folder) {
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

Workload preview(const study::Plan& plan, const fs::path& folder, std::optional<store::Shard> shard) {
  std::vector<fs::path> files;
  for (const store::Shard stored : shard ? std::vector{*shard} : store::stored_shards(folder))
    files.push_back(store::store_file(folder, stored));
  files.push_back(store::store_file(folder));

  std::deque<store::Store> opened;
  std::vector<const store::Store*> stores;
  std::error_code absent;
  for (const fs::path& file : files)
    if (fs::exists(file, absent)) stores.push_back(&opened.emplace_back(file, false));
  return find_workload(plan, stores, shard ? std::optional(shard->number) : std::nullopt);
}

Tally fill(store::Store& store, const study::Plan& plan, const Workload& workload, unsigned jobs) {
  store.set_layout(plan.layout);
  Tally tally;
  const auto keep = [&](study::CellId id, const Outcome& outcome) {
    store.put(plan.series(id).ingredients.key(), {plan.split(id).repeat, plan.split(id).fold}, outcome.cell);
    ++tally.computed;
    tally.failed += outcome.cell.status == store::Status::ok ? 0 : 1;
  };
  auto commit_when_due = [&store, committed = Clock::now()]() mutable {
    if (Clock::now() - committed < longest_uncommitted) return;
    store.commit();
    committed = Clock::now();
  };
  tally.interrupted = !compute(plan, workload.to_compute, jobs, keep, commit_when_due);
  store.commit();
  return tally;
}

}  // namespace skewbench::run
