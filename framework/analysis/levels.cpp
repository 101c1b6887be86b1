#include "analysis/levels.hpp"

#include "core/text.hpp"

namespace skewbench::analysis {
namespace {

bool same_level(const core::Named& a, const core::Named& b) { return a.name == b.name && a.value == b.value; }

// 0 where the rows are left as they are.
double severity(const core::Named& condition) {
  const double value = core::parse_number(condition.value).value_or(0);
  return condition.name == "thin" ? 1 - value : value;
}

Indices sets_at(const Measurements& whole, const core::Named& condition) {
  return where(whole.datasets(), [&](auto one) { return same_level(whole.dataset_info(one).condition, condition); });
}

// A published figure goes with its data set, and one of no data set with every level.
core::Outline outline_at(const Measurements& whole, const core::Named& condition) {
  core::Outline outline = whole.outline;
  std::erase_if(outline.datasets, [&](const auto& one) { return !same_level(one.condition, condition); });
  std::erase_if(outline.published, [&](const core::Published& row) {
    const std::size_t dataset = place_of(whole.outline.datasets, row.dataset, &core::DatasetInfo::name);
    return dataset < whole.outline.datasets.size() && !same_level(whole.dataset_info(dataset).condition, condition);
  });
  return outline;
}

Measurements measurements_of(const Measurements& whole, const Indices& sets, const core::Outline& outline) {
  const auto of_sets = [&](const auto& all) { return mapped(sets, [&](std::size_t one) { return all[one]; }); };
  Measurements part{outline};
  part.metrics = whole.metrics;
  part.lead = whole.lead;
  part.looks_at_probabilities = whole.looks_at_probabilities;
  part.outcomes = of_sets(whole.outcomes);
  part.test_share = of_sets(whole.test_share);
  part.source = of_sets(whole.source);
  part.tuned = whole.tuned;
  part.tuned_threshold = whole.tuned_threshold;
  return part;
}

void keep_what_is_common(Condition& condition) {
  const auto at_every_level = [&](const auto& test) { return std::ranges::all_of(condition.levels, test); };
  condition.methods = where(condition.levels[0]->ranking().order, [&](std::size_t method) {
    return at_every_level([&](const Analysis* level) { return contains(level->pool().methods, method); });
  });
  const auto ranks = [](const Analysis* level, const std::string& name) {
    return std::ranges::any_of(level->pool().datasets,
                               [&](std::size_t one) { return level->dataset_info(one).altered_of == name; });
  };
  for (const Analysis* own : condition.levels)
    condition.datasets.push_back(where(own->pool().datasets, [&](std::size_t dataset) {
      return at_every_level([&](const Analysis* level) { return ranks(level, own->dataset_info(dataset).altered_of); });
    }));
}

}  // namespace

Level::Level(const Measurements& whole, const core::Named& condition)
    : outline(outline_at(whole, condition)),
      study(measurements_of(whole, sets_at(whole, condition), outline)),
      verdict(decide(study)) {}

Levels find_levels(const Measurements& whole) {
  std::vector<core::Named> conditions;
  std::vector<std::string> names{""};
  for (const core::DatasetInfo& dataset : whole.outline.datasets) {
    add_once(names, dataset.condition.name);
    if (std::ranges::none_of(conditions, [&](const core::Named& one) { return same_level(one, dataset.condition); }))
      conditions.push_back(dataset.condition);
  }
  if (conditions.empty()) conditions.emplace_back();
  std::ranges::stable_sort(conditions, {},
                           [&](const core::Named& one) { return std::pair(place_of(names, one.name), severity(one)); });
  Levels levels;
  for (const core::Named& condition : conditions) levels.emplace_back(whole, condition);
  return levels;
}

std::vector<Condition> find_conditions(const Levels& levels) {
  std::vector<Condition> all;
  for (const Level& level : levels) {
    const std::string name = level.study.condition().name;
    if (name.empty() || level.study.pool().datasets.empty()) continue;
    if (all.empty() || all.back().name != name) all.push_back({name});
    all.back().levels.push_back(&level.study);
  }
  std::ranges::for_each(all, keep_what_is_common);
  return where(all, [](const Condition& one) { return !one.methods.empty() && !one.datasets[0].empty(); });
}

}  // namespace skewbench::analysis
