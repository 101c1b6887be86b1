#include "analysis/selection.hpp"
#include "analysis/verdict.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "jobs/fit.hpp"

namespace skewbench::jobs {
namespace {

template <class Item, class Name>
void keep_only(std::vector<Item>& items, Name name_of, const std::string& wanted, std::string_view kind) {
  std::vector<std::string> names(items.size());
  std::ranges::transform(items, names.begin(), name_of);
  std::erase_if(items, [&](const Item& item) { return std::invoke(name_of, item) != wanted; });
  if (items.empty()) throw core::Refusal("the study has no {} \"{}\". {}", kind, wanted, core::suggest(wanted, names));
}

std::string best_method(const store::Results& results) {
  const analysis::Analysis analysis(results);
  const std::optional<std::size_t> best = analysis::decide(analysis).best;
  if (!best)
    throw core::Refusal(
        "the study has no best method: none has complete results that beat chance. To fit one all the same, name it "
        "with --method.");
  return results.outline().methods[*best].name;
}

}  // namespace

void pick_from_results(study::Study& study, const store::Results& results, const std::optional<std::string>& dataset,
                       const std::optional<std::string>& method) {
  const auto name_of_set = [](const study::DataEntry& entry) { return entry.source.name; };
  if (!dataset && study.data.size() > 1)
    throw core::Refusal("the study has {} data sets. Name one, as in --dataset {}.", study.data.size(),
                        core::shell_word(name_of_set(study.data.front())));

  // A level of a condition chooses the method, but the model learns the table as it is. A table means its first level.
  const std::string wanted = dataset.value_or(name_of_set(study.data.front()));
  const std::vector<core::DatasetInfo>& stored = results.outline().datasets;
  const auto level = std::ranges::find_if(
      stored, [&](const core::DatasetInfo& info) { return info.name == wanted || info.table() == wanted; });
  keep_only(study.data, name_of_set, level != stored.end() ? level->table() : wanted, "data set");
  analysis::Selection::Subset subset;
  subset.datasets = {level != stored.end() ? level->name : wanted};
  const analysis::Selection one_set(results, subset);
  keep_only(study.methods, &study::Method::name, method ? *method : best_method(one_set), "method");

  // These two look at test rows, and a model has none.
  study.tuning.on_test = false;
  if (study.scale == core::Scale::minmax_all) study.scale = core::Scale::minmax;

  // A budget of so many rows was measured on one test part.
  const std::vector<core::Split> splits = one_set.splits(0);
  const auto as_measured = [&](stats::Metric metric) {
    return splits.empty()
               ? metric
               : stats::as_share_of(metric, stats::total_weight(splits.front().weights, splits.front().labels.size()));
  };
  study.tuning.metric = as_measured(study.tuning.metric);

  // A tuning metric at the threshold has settled it. Otherwise the first budget does, whatever threshold was written.
  study.metrics.insert(study.metrics.begin(), study.tuning.metric);
  const auto budget = std::ranges::find_if(
      study.metrics, [](stats::Metric metric) { return stats::budget(metric) != stats::Budget::none; });
  if (budget != study.metrics.end() && input(study.tuning.metric) != stats::Input::counts) {
    study.tuning.budget = as_measured(*budget);
    study::Entry& classifier = study.data.front().grid.classifiers[study.methods.front().classifier];
    if (classifier.parameter("threshold") != nullptr)
      classifier = study::with_parameter(classifier, "threshold", "tuned");
  }
  study.metrics = {study.tuning.metric};
}

void compare_with_results(const study::Plan& plan, const store::Store& results, const study::Tell& tell) {
  const std::string& dataset = plan.study.data.front().source.name;
  const auto info = std::ranges::find(results.outline().datasets, dataset, &core::DatasetInfo::table);
  if (info == results.outline().datasets.end()) return;
  const auto stored = results.ingredients();
  const auto measured = stored.find({info->name, plan.study.methods.front().name});
  if (measured == stored.end()) return;
  const bool same_code = measured->second.code == plan.layout.series.front().ingredients.code;
  if (!same_code)
    tell(
        "  warning: another version of the method was measured, so the study's figures may not hold for this model. "
        "Run the study again to renew them.");
  const bool same_kind_of_hash = same_code || !results.outline().origin.empty();  // the last release's is another
  if (same_kind_of_hash && info->hash != core::content_hash(plan.datasets.front()))
    throw core::Refusal(
        "{} has changed since the study, so this would not be the model that it measured. Run the study again, or give "
        "fit the data in place of the folder.",
        dataset);
}

}  // namespace skewbench::jobs
