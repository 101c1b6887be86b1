#include "run/workload.hpp"

#include <set>

#include "core/hash.hpp"

namespace skewbench::run {
namespace {

constexpr const char* new_cell = "new";

std::string what_changed(const store::Ingredients& before, const store::Ingredients& now) {
  std::vector<std::string> changes;
  if (before.data != now.data) changes.emplace_back("the data");
  if (before.protocol != now.protocol) changes.emplace_back("the seed, split, scaling or tuning");
  if (before.settings != now.settings) changes.emplace_back("the parameters");
  if (before.code != now.code) changes.emplace_back("a plugin");
  return changes.empty() ? "not stored yet" : fmt::format("since {} changed", core::join(changes, " and "));
}

bool is_unchanged(const core::FileRead& file, const pipeline::Recipe& recipe) {
  return std::ranges::any_of(recipe.uses(), [&](const host::Use* use) {
    const std::filesystem::path path = std::filesystem::path(use->settings.folder) / file.path;
    if (!std::filesystem::is_regular_file(path)) return file.sha256 == std::string(file.sha256.size(), '0');  // absent
    return core::sha256(core::read_file(path)) == file.sha256;
  });
}

}  // namespace

std::string Workload::describe() const {
  std::size_t total = reused;
  std::vector<std::string> parts;
  for (const auto& [reason, count] : reasons) {
    total += count;
    parts.push_back(fmt::format("{} {}", count, reason));
  }
  const bool plain = reasons.empty() || (reused == 0 && reasons.size() == 1 && reasons.contains(new_cell));
  return fmt::format("{}: {} reused, {} to compute{}", core::counted(total, "cell"), reused, total - reused,
                     plain ? "" : " (" + core::join(parts, "; ") + ")");
}

Stored& Stored::add(const study::Plan& plan, const store::Store& store) {
  ingredients.merge(store.ingredients());
  for (std::uint32_t index = 0; index < plan.layout.series.size(); ++index) {
    const std::string key = plan.layout.series[index].ingredients.key();
    for (const core::FileRead& file : store.reads(key))
      if (!is_unchanged(file, plan.pairing(index).recipe(0))) changed_files[key] = file.path;
    auto& best = statuses[key];
    for (const auto& [position, status] : store.statuses(key))
      if (status == core::Status::ok || !best.contains(position)) best[position] = status;
  }
  return *this;
}

Workload renew(const study::Plan& plan, store::Store& store) {
  Stored stored;
  stored.add(plan, store);
  for (const auto& [key, file] : stored.changed_files) store.forget(key);
  return find_workload(plan, stored);
}

Workload find_workload(const study::Plan& plan, const Stored& stored, std::optional<std::uint32_t> shard) {
  const auto& before = stored.ingredients;
  const std::map<store::Store::Position, core::Status> none;
  Workload workload;
  const core::Outline& outline = plan.layout.outline;
  std::set<std::pair<std::string, store::Store::Position>> claimed;  // two names may stand for one cell
  for (std::uint32_t index = 0; index < plan.layout.series.size(); ++index) {
    const store::Series& series = plan.layout.series[index];
    const std::string key = series.ingredients.key();
    const bool stale = stored.changed_files.contains(key);
    const auto& statuses = stored.statuses.contains(key) && !stale ? stored.statuses.at(key) : none;
    const auto old = before.find({outline.datasets[series.dataset].name, outline.methods[series.method].name});
    std::string reason = old == before.end() ? new_cell : what_changed(old->second, series.ingredients);
    if (stale) {
      workload.changed_file = stored.changed_files.at(key);
      reason = fmt::format("since {} changed", workload.changed_file);
    }

    for (study::CellId cell{index, 0}; cell.split < plan.layout.splits[series.dataset].size(); ++cell.split) {
      if (shard && series.shards[cell.split] != *shard) continue;
      const store::Store::Position position{plan.split(cell).repeat, plan.split(cell).fold};
      const auto found = statuses.find(position);
      if (found != statuses.end() && found->second == core::Status::ok) {
        ++workload.reused;
        continue;
      }
      ++workload.reasons[found != statuses.end() ? "that failed before" : reason];
      if (claimed.emplace(key, position).second) workload.to_compute.push_back(cell);
    }
  }
  return workload;
}

}  // namespace skewbench::run
