#include "study/levels.hpp"

#include "core/bytes.hpp"
#include "core/text.hpp"

namespace skewbench::study {
namespace {

// Adds one level of a data set of the plain layout to the plan.
std::uint32_t add_level(Plan& plan, const store::Layout& plain, std::uint32_t table, const Condition& condition) {
  const auto index = static_cast<std::uint32_t>(plan.tables.size());
  plan.tables.push_back(table);
  plan.layout.splits.push_back(plain.splits[table]);
  core::DatasetInfo& info = plan.layout.outline.datasets.emplace_back(plain.outline.datasets[table]);
  info.altered_of = info.name;
  info.condition = condition.named();
  info.name += fmt::format("[{}={}]", info.condition.name, info.condition.value);
  for (const store::Series& series : plain.series) {
    if (series.dataset != table) continue;
    store::Series& own = plan.layout.series.emplace_back(series);
    own.dataset = index;
    if (condition.alters())
      own.ingredients.protocol = core::sha256(core::pack(series.ingredients.protocol, condition.kind, condition.share));
  }
  return index;
}

// Counts a level's training rows and inner splits, and gives what a user would not expect of them.
std::vector<std::string> count_altered(Plan& plan, std::uint32_t index) {
  const Study& study = plan.study;
  const DataEntry& entry = study.data[index];
  const core::Dataset& dataset = plan.table(index);
  const core::Protocol& protocol = plan.layout.outline.datasets[index].protocol;
  std::vector<std::uint32_t>& inner = plan.inner_splits[index];
  const std::uint32_t fewest_before = std::ranges::min(inner);
  inner.clear();
  bool falls_short = false;
  for (core::Split& split : plan.layout.splits[index]) {
    const Seeds seeds{study.seed, split.repeat, split.fold};
    Partition rows = outer_split(dataset, protocol, seeds);
    const Alteration alteration(dataset, entry.condition, seeds, rows);
    falls_short = falls_short || alteration.falls_short();
    split.train_rows = rows.train.size();
    inner.push_back(count_inner_splits(dataset, rows, study.tuning.folds));
  }

  std::vector<std::string> notices;
  if (falls_short)
    notices.emplace_back(
        entry.condition.kind == Condition::Kind::thin
            ? "Where this share would leave a class under two training rows, it keeps two, if it has them."
            : "In some splits a class is so small that this share swaps none of its rows.");
  const auto tunes = [&](const Method& method) { return entry.grid.pairing(method).tunes(study.tuning); };
  if (std::ranges::min(inner) < fewest_before && std::ranges::any_of(study.methods, tunes))
    notices.push_back(explain_fewer_inner_splits(dataset, std::ranges::min(inner), study.tuning.folds));
  return notices;
}

}  // namespace

void add_levels(Plan& plan, const Tell& tell) {
  if (plan.study.conditions.empty()) return;
  const store::Layout plain = plan.layout;
  const std::vector<DataEntry> entries = std::exchange(plan.study.data, {});
  const auto inner_splits = std::exchange(plan.inner_splits, {});
  plan.layout.outline.datasets.clear();
  plan.layout.splits.clear();
  plan.layout.series.clear();

  for (std::uint32_t table = 0; table < entries.size(); ++table) {
    for (const Condition& condition : plan.study.conditions) {
      plan.study.data.emplace_back(entries[table]).condition = condition;
      plan.inner_splits.push_back(inner_splits[table]);
      const std::uint32_t index = add_level(plan, plain, table, condition);
      core::DatasetInfo& info = plan.layout.outline.datasets[index];
      if (info.state != core::DatasetInfo::State::present || !condition.alters()) continue;
      for (const std::string& notice : core::at(info.name, [&] { return count_altered(plan, index); })) {
        info.findings.push_back({"folds", notice});
        tell(fmt::format("{}: notice: {}", info.name, notice));
      }
    }
  }
}

}  // namespace skewbench::study
