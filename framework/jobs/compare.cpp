#include "jobs/compare.hpp"

#include "run/scheduler.hpp"

namespace skewbench::jobs {
namespace {

namespace fs = std::filesystem;

// A commit syncs the disk, which takes longer than many a cell. This much finished work may wait for one.
constexpr process::Seconds longest_uncommitted{0.25};

// Whether the folder's study had this data set: the same table, the same file, or the same set of the catalogue.
bool had_set(const core::Outline& stored, const core::DatasetInfo& info, const data::Source& source) {
  const auto old = std::ranges::find(stored.datasets, info.name, &core::DatasetInfo::name);
  if (old == stored.datasets.end()) return false;
  if (old->hash == info.hash) return true;
  if (source.file.empty()) return !old->credit.empty() || old->hash.empty();
  std::error_code absent;
  return std::ranges::any_of(stored.inputs, [&](const fs::path& input) {
    return fs::equivalent(input, source.file, absent) || fs::equivalent(input.parent_path(), source.file, absent);
  });
}

}  // namespace

std::optional<core::Outline> stored_outline(const fs::path& folder) {
  std::vector<fs::path> files{store::store_file(folder)};
  for (const store::Shard shard : store::stored_shards(folder)) files.push_back(store::store_file(folder, shard));
  std::error_code absent;
  for (const fs::path& file : files)
    if (fs::exists(file, absent))
      if (const store::Store store(file, false); store.has_study()) return store.outline();
  return std::nullopt;
}

bool continues(const study::Plan& plan, const core::Outline& stored) {
  const study::Request& request = plan.study.request;
  const fs::path old_file = stored.request.empty() ? "" : study::read_record(stored).request.file;
  std::error_code absent;
  const bool same_file = fs::equivalent(old_file, request.file, absent);
  if (same_file && request.data.empty()) return true;
  if (!same_file && fs::exists(old_file, absent)) return false;

  const std::vector<core::DatasetInfo>& sets = plan.layout.outline.datasets;
  std::size_t shared = 0;
  for (std::size_t i = 0; i < sets.size(); ++i)
    if (had_set(stored, sets[i], plan.study.data[i].source)) ++shared;
  return shared == std::min(sets.size(), stored.datasets.size());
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
  if (!workload.changed_file.empty())
    throw core::Refusal(
        "{}: its cells were computed before {} changed, and one shard cannot remove them. Use submit, "
        "run it without --shard, or give another folder with -o.",
        folder.string(), workload.changed_file);
  result.store =
      std::make_unique<store::Store>(shard ? store::store_file(folder, *shard) : store::store_file(folder), true);
  store::Store& store = *result.store;
  if (!shard) {
    result.lock.fold_shards_into(store);
    workload = run::renew(plan, store);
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
