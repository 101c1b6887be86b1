#include "jobs/merge.hpp"

#include "analysis/lists.hpp"
#include "core/text.hpp"
#include "jobs/merge/agreement.hpp"
#include "stats/metrics.hpp"

namespace skewbench::jobs {
namespace {

// The place of the item with this one's name, which is added if there is none.
template <class Item>
std::uint32_t place_by_name(std::vector<Item>& items, const Item& item) {
  const auto place = static_cast<std::uint32_t>(std::ranges::find(items, item.name, &Item::name) - items.begin());
  if (place == items.size()) items.push_back(item);
  return place;
}

// Where the folders differ, as in their CPUs, the line has each one's value.
void merge_provenance(std::vector<core::Named>& lines, const std::vector<core::Named>& more) {
  for (const core::Named& line : more) {
    std::string& value = lines[place_by_name(lines, line)].value;
    if (value.find(line.value) == std::string::npos) value += "; " + line.value;
  }
}

// What only the report uses. Where two folders have an opinion, the first one's holds.
void merge_reporting(core::Outline& outline, const StoredStudy& study) {
  const core::Outline& more = study.layout.outline;
  outline.text += fmt::format("{}# Merged from {}:\n{}", outline.text.empty() ? "" : "\n", study.folder, more.text);
  if (outline.control.empty()) outline.control = more.control;
  for (const std::string& metric : more.metrics) analysis::add_once(outline.metrics, metric);
  for (const std::string& input : more.inputs) analysis::add_once(outline.inputs, input);
  for (const core::Named& name : more.names) place_by_name(outline.names, name);
  for (const core::Published& row : more.published) {
    const auto is_same = [&](const core::Published& old) {
      return old.dataset == row.dataset && old.method == row.method && old.metric == row.metric;
    };
    if (std::ranges::none_of(outline.published, is_same)) outline.published.push_back(row);
  }
  merge_provenance(outline.provenance, more.provenance);
}

std::uint32_t merge_dataset(store::Layout& layout, const core::DatasetInfo& info,
                            const std::vector<core::Split>& splits) {
  const std::uint32_t place = place_by_name(layout.outline.datasets, info);
  layout.splits.resize(layout.outline.datasets.size());
  core::DatasetInfo& kept = layout.outline.datasets[place];
  if (layout.splits[place].empty()) {
    kept = info;
    layout.splits[place] = splits;
  }
  if (kept.difficulty.examined == 0) kept.difficulty = info.difficulty;
  for (const std::string& method : info.sat_out) analysis::add_once(kept.sat_out, method);
  return place;
}

std::uint32_t merge_method(core::Outline& outline, const core::MethodInfo& method) {
  const std::uint32_t place = place_by_name(outline.methods, method);
  for (const auto side : {&core::MethodInfo::sampler, &core::MethodInfo::classifier})
    for (core::Named& kept : (outline.methods[place].*side).parameters)
      for (const core::Named& other : (method.*side).parameters)
        if (kept.name == other.name && !same_value(kept.value, other.value) && kept.name != (method.*side).plugin)
          kept.value = "per data set";
  return place;
}

std::size_t count_finished(const StoredStudy& study, const store::Series& series) {
  const auto statuses = study.store.statuses(series.ingredients.key());
  return std::ranges::count_if(statuses, [](const auto& cell) { return cell.second == core::Status::ok; });
}

void merge_series(store::Layout& layout, const std::vector<StoredStudy>& studies) {
  // By data set and method. Of two with other keys and equal scores, the one with more cells is kept.
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::pair<store::Series, std::size_t>> best;
  for (const StoredStudy& study : studies) {
    const core::Outline& outline = study.layout.outline;
    std::vector<std::uint32_t> datasets(outline.datasets.size());
    for (std::size_t i = 0; i < datasets.size(); ++i)
      datasets[i] = merge_dataset(layout, outline.datasets[i], study.layout.splits[i]);
    const auto methods =
        analysis::mapped(outline.methods, [&](const auto& one) { return merge_method(layout.outline, one); });
    for (const store::Series& series : study.layout.series) {
      const store::Series moved{
          datasets[series.dataset], methods[series.method], series.ingredients, series.parameters, {}};
      const std::pair offered(moved, count_finished(study, series));
      auto& kept = best.try_emplace({moved.dataset, moved.method}, offered).first->second;
      if (offered.second > kept.second) kept = offered;
    }
  }
  for (const auto& [place, series] : best) {
    layout.series.push_back(series.first);
    std::erase(layout.outline.datasets[place.first].sat_out, layout.outline.methods[place.second].name);
  }
}

void require_common_metrics(const core::Outline& outline) {
  for (const std::string& metric : outline.metrics)
    for (const core::DatasetInfo& info : outline.datasets)
      if (info.classes.size() > 2 && stats::needs_two_classes(stats::parse_metric(metric)))
        throw core::Refusal(
            "These folders cannot be merged: {} needs two classes, and {} has {}. Run the study that has "
            "that metric again with other --metrics; its cells are reused where the tuning is the same.",
            metric, info.name, info.classes.size());
}

void tell_of_gaps(const store::Layout& layout, const study::Tell& tell) {
  std::size_t expected = 0;
  for (const core::DatasetInfo& info : layout.outline.datasets)
    if (info.state == core::DatasetInfo::State::present)
      expected += layout.outline.methods.size() - info.sat_out.size();
  if (expected > layout.series.size())
    tell(fmt::format(
        "warning: no folder has {} of a method and a data set, so their cells are missing. Run those too, and "
        "merge again.",
        core::counted(expected - layout.series.size(), "pair")));
}

void tell_of_builds(const std::vector<StoredStudy>& studies, const study::Tell& tell) {
  std::map<std::string, std::set<std::string>> builds;
  for (const StoredStudy& study : studies)
    for (const auto& [name, value] : study.layout.outline.provenance)
      if (name == "Skewbench" || name.starts_with("plugin ")) builds[name].insert(value.substr(0, value.find(';')));
  std::vector<std::string> differing;
  for (const auto& [name, values] : builds)
    if (values.size() > 1) differing.push_back(name);
  if (!differing.empty())
    tell(fmt::format("warning: the folders were run with different builds of {}. The report lists each.",
                     core::join(differing, ", ")));
}

}  // namespace

Merger::Merger(const std::vector<std::filesystem::path>& folders, const study::Tell& tell) {
  std::vector<StoredStudy> studies;
  for (const std::filesystem::path& folder : folders) {
    const store::Store& store = folders_.emplace_back(folder).store();
    studies.push_back({folder.string(), store, store.layout()});
    for (const StoredStudy& earlier : std::span(studies).first(studies.size() - 1))
      require_agreement(earlier, studies.back());
  }

  const auto tuner = std::ranges::find_if(studies, &StoredStudy::tunes);
  const core::Outline& first = studies.front().layout.outline;
  const core::Outline& tuning = tuner != studies.end() ? tuner->layout.outline : first;
  core::Outline& outline = layout_.outline;
  outline.seed = first.seed;
  outline.scale = first.scale;
  outline.rope = first.rope;
  outline.tune_on_test = first.tune_on_test;
  outline.tune_folds = tuning.tune_folds;
  outline.tune_metric = tuning.tune_metric;
  outline.tune_trials = tuning.tune_trials;
  std::vector<std::string> titles;
  std::vector<std::string> records;
  for (const StoredStudy& study : studies) {
    merge_reporting(outline, study);
    analysis::add_once(titles, study.layout.outline.title);
    const std::vector<std::string> parts = study::merged_records(study.layout.outline);
    for (const std::string& record : parts.empty() ? std::vector{study.layout.outline.request} : parts)
      analysis::add_once(records, record);
  }
  outline.title = core::join(titles, ", ");
  outline.request = study::write_merged_record(records);
  merge_series(layout_, studies);
  require_common_metrics(outline);
  if (!first.origin.empty()) outline.origin = store::origin_of(layout_);
  tell_of_gaps(layout_, tell);
  tell_of_builds(studies, tell);
}

std::optional<std::string> Merger::lacks(const store::Store& other) const {
  auto pairs = other.ingredients();
  for (const store::Series& series : layout_.series)
    pairs.erase({layout_.outline.datasets[series.dataset].name, layout_.outline.methods[series.method].name});
  if (pairs.empty()) return std::nullopt;
  const auto& [dataset, method] = pairs.begin()->first;
  return fmt::format("{} on {}", method, dataset);
}

void Merger::write_to(store::Store& store) const {
  std::set<std::string> keys;
  for (const store::Series& series : layout_.series) keys.insert(series.ingredients.key());
  for (const std::string& key : keys) store.forget(key);  // an earlier merge's may have read other files
  for (const store::ReadOnlyFolder& folder : folders_) {
    std::set<std::string> own;
    for (const auto& [names, ingredients] : folder.store().ingredients())
      if (keys.contains(ingredients.key())) own.insert(ingredients.key());
    store.take_cells(folder.store(), own);
  }
  store.set_layout(layout_);
  store.commit();
}

}  // namespace skewbench::jobs
