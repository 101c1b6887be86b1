#include "jobs/compare.hpp"

#include "data/difficulty.hpp"
#include "run/scheduler.hpp"
#include "store/shards.hpp"

namespace skewbench::jobs {
namespace {

namespace fs = std::filesystem;

// A commit syncs the disk, which takes longer than many a cell. This much finished work may wait for one.
constexpr process::Seconds longest_uncommitted{0.25};

// Whether the folder's study had this data set: the same table, the same file, or the same set of the catalogue.
bool had_set(const core::Outline& stored, const core::DatasetInfo& info, const data::Source& source) {
  const auto old = std::ranges::find(stored.datasets, info.table(), &core::DatasetInfo::table);
  if (old == stored.datasets.end()) return false;
  if (old->hash == info.hash) return true;
  if (source.file.empty()) return !old->credit.empty() || old->hash.empty();
  std::error_code absent;
  return std::ranges::any_of(stored.inputs, [&](const fs::path& input) {
    return fs::equivalent(input, source.file, absent) || fs::equivalent(input.parent_path(), source.file, absent);
  });
}

// Visits each store of the folders that the study reuses, with the keys whose cells hold for the plan.
void visit_reusable(const study::Plan& plan, const auto& visit) {
  for (const fs::path& folder : plan.study.reuse) {
    for (const fs::path& file : store::store_files(folder)) {
      const store::Store other(file, false);
      run::Stored found;
      found.add(plan, other);
      std::erase_if(found.statuses,
                    [&](const auto& key) { return key.second.empty() || found.changed_files.contains(key.first); });
      visit(other, found.statuses);
    }
  }
}

}  // namespace

std::optional<core::Outline> stored_outline(const fs::path& folder) {
  for (const fs::path& file : store::store_files(folder))
    if (const store::Store store(file, false); store.has_study()) return store.outline();
  return std::nullopt;
}

bool continues(const study::Plan& plan, const core::Outline& stored) {
  const study::Request& request = plan.study.request;
  if (!study::merged_records(stored).empty()) return false;
  const fs::path old_file = stored.request.empty() ? "" : study::read_record(stored.request, stored).request.file;
  std::error_code absent;
  const bool same_file = fs::equivalent(old_file, request.file, absent);
  if (same_file && request.data.empty()) return true;
  if (!same_file && fs::exists(old_file, absent)) return false;

  const std::vector<core::DatasetInfo>& sets = plan.layout.outline.datasets;
  std::set<std::string> tables;
  std::set<std::string> shared;
  for (std::size_t i = 0; i < sets.size(); ++i) {
    tables.insert(sets[i].table());
    if (had_set(stored, sets[i], plan.study.data[i].source)) shared.insert(sets[i].table());
  }
  const auto is_shared = [&](const core::DatasetInfo& old) { return shared.contains(old.table()); };
  return shared == tables || std::ranges::all_of(stored.datasets, is_shared);
}

void complete_outline(study::Plan& plan, const fs::path& folder) {
  core::Outline& outline = plan.layout.outline;
  std::map<std::string, core::Difficulty> known;  // by the table's hash
  for (const fs::path& file : store::store_files(folder)) {
    const store::Store store(file, false);
    if (!store.has_study()) continue;
    outline.origin = store.outline().origin.empty() ? store::origin_of(store.layout()) : store.outline().origin;
    for (const core::DatasetInfo& old : store.outline().datasets)
      if (old.difficulty.examined > 0) known[old.hash] = old.difficulty;
    break;
  }
  if (outline.origin.empty()) outline.origin = store::origin_of(plan.layout);
  for (std::uint32_t index = 0; index < outline.datasets.size(); ++index) {
    core::DatasetInfo& info = outline.datasets[index];
    if (info.state != core::DatasetInfo::State::present) continue;
    if (!known.contains(info.hash)) known[info.hash] = data::measure_difficulty(plan.table(index));
    info.difficulty = known[info.hash];
  }
}

std::string describe_reusable(const study::Plan& plan, const fs::path& other) {
  run::Stored stored;
  for (const fs::path& file : store::store_files(other)) stored.add(plan, store::Store(file, false));
  const run::Workload workload = find_workload(plan, stored);
  std::string text = fmt::format("{} has {} of this study", other.string(), core::counted(workload.reused, "cell"));
  for (const auto& [reason, count] : workload.reasons)
    if (reason.starts_with("since")) text += fmt::format("; {} more do not hold, {}", count, reason);
  return text + '.';
}

void take_reusable(const study::Plan& plan, std::optional<store::Shard> shard, store::Store& store) {
  visit_reusable(plan, [&](const store::Store& other, const auto& statuses) {
    std::set<std::string> keys;
    for (const store::Series& series : plan.layout.series)
      if (!shard || std::ranges::count(series.shards, shard->number) > 0) keys.insert(series.ingredients.key());
    std::erase_if(keys, [&](const std::string& key) { return !statuses.contains(key); });
    if (!keys.empty()) store.take_cells(other, keys);
  });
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
  visit_reusable(plan, [&](const store::Store& /*other*/, const auto& statuses) {
    for (const auto& [key, cells] : statuses)
      for (const auto& [position, status] : cells)
        if (status == core::Status::ok) stored.statuses[key][position] = status;
  });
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
  if (!shard) result.lock.fold_shards_into(store);
  take_reusable(plan, shard, store);
  if (!shard) workload = run::renew(plan, store);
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
