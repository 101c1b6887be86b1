#include "run/division.hpp"

#include <map>
#include <queue>

namespace skewbench::run {
namespace {

// Cells of one split that begin with the same plugin, and so may share more than their prepared rows.
struct Family {
  Cells cells;
  double cost = 0;
};

std::vector<Family> find_families(const study::Plan& plan, const Cells& cells, const Forecast& forecast) {
  std::map<std::tuple<std::uint32_t, std::uint32_t, host::Kind, std::string>, std::size_t> places;
  std::vector<Family> families;
  for (const study::CellId cell : cells) {
    const study::Pairing pairing = plan.pairing(cell.series);
    const host::Description& first = *(pairing.sampler.method != nullptr ? pairing.sampler : pairing.classifier).method;
    const auto [place, is_new] =
        places.try_emplace({plan.series(cell).dataset, cell.split, first.kind, first.name}, families.size());
    Family& family = is_new ? families.emplace_back() : families[place->second];
    family.cells.push_back(cell);
    family.cost += forecast.cost(plan, cell, plan.count_fits(cell));
  }
  return families;
}

}  // namespace

// A long study may be stopped, so its slow families wait, the slowest longest. Otherwise the largest data goes first,
// and small tasks fill the gaps at the end.
std::vector<Cells> divide_into_batches(const study::Plan& plan, const Cells& cells, const Forecast& forecast) {
  constexpr double slow_seconds = 10;
  std::map<std::tuple<double, std::int64_t, std::uint32_t, std::uint32_t>, Cells> ordered;
  for (const auto& [members, cost] : find_families(plan, cells, forecast)) {
    const study::CellId cell = members.front();
    const double wait = !forecast.fit_seconds.empty() && cost > slow_seconds ? cost : 0;
    Cells& batch = ordered[{wait, -std::ssize(plan.dataset(cell).values), plan.series(cell).dataset, cell.split}];
    batch.insert(batch.end(), members.begin(), members.end());
  }
  std::vector<Cells> batches;
  batches.reserve(ordered.size());
  for (auto& [key, batch] : ordered) batches.push_back(std::move(batch));
  return batches;
}

// The costliest family first, each to the shard with least so far. Where shards would stay empty, cells go singly.
void assign_shards(study::Plan& plan, std::uint32_t count) {
  std::vector<Family> families = find_families(plan, plan.cells(), {});
  if (families.size() < count) {
    families.clear();
    for (const study::CellId cell : plan.cells()) families.push_back(find_families(plan, {cell}, {}).front());
  }
  std::ranges::stable_sort(families, std::greater(), &Family::cost);

  using Load = std::pair<double, std::uint32_t>;
  std::priority_queue<Load, std::vector<Load>, std::greater<>> loads;
  for (std::uint32_t shard = 1; shard <= count; ++shard) loads.emplace(0, shard);
  for (store::Series& series : plan.layout.series) series.shards.resize(plan.layout.splits[series.dataset].size());
  for (const Family& family : families) {
    const auto [load, shard] = loads.top();
    loads.pop();
    loads.emplace(load + family.cost, shard);
    for (const study::CellId cell : family.cells) plan.layout.series[cell.series].shards[cell.split] = shard;
  }
  plan.layout.shards = count;
}

}  // namespace skewbench::run
