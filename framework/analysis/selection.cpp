#include "analysis/selection.hpp"

#include <set>

#include "analysis/comparison.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "stats/metrics.hpp"

namespace skewbench::analysis {
namespace {

// A pattern may match a name or its stem, so that "glass" stands for all of its levels.
Indices matching_either(const Selection::Names& patterns, Selection::Names names, const Selection::Names& stems,
                        const char* noun) {
  names.insert(names.end(), stems.begin(), stems.end());
  std::set<std::size_t> places;
  for (const std::size_t place : core::matching(patterns, names, noun)) places.insert(place % stems.size());
  return {places.begin(), places.end()};
}

}  // namespace

Selection::Selection(const store::Results& whole, const Subset& subset) : whole_(whole), outline_(whole.outline()) {
  const auto& [datasets, methods, metrics, control, rope, by_dataset] = subset;
  // A published figure of what is left out is no slip, and goes with it.
  const auto narrow = [&](auto& all, const Names& patterns, const char* noun, std::string core::Published::*column,
                          const auto& stem) {
    const Names names = mapped(all, [](const auto& one) { return one.name; });
    Indices kept = matching_either(patterns, names, mapped(all, stem), noun);
    all = mapped(kept, [&](std::size_t i) { return all[i]; });
    std::erase_if(outline_.published, [&](const core::Published& row) {
      return contains(names, row.*column) && !contains(kept, place_of(names, row.*column));
    });
    return kept;
  };
  datasets_ = narrow(outline_.datasets, datasets, "data set", &core::Published::dataset, &core::DatasetInfo::table);
  methods_ = narrow(outline_.methods, methods, "method", &core::Published::method, &core::MethodInfo::name);
  if (by_dataset)
    for (core::DatasetInfo& dataset : outline_.datasets) dataset.source = dataset.table();

  if (!metrics.empty()) outline_.metrics.clear();
  for (const stats::Metric metric :
       mapped(metrics, [](const auto& one) { return stats::parse_metric(core::trim(one)); })) {
    if (stats::input(metric) == stats::Input::sweep && !outline_.tune_on_test)
      throw core::Refusal("{} needs test scores for every setting, which these results lack. Use auc.", name(metric));
    add_once(outline_.metrics, name(metric));
  }
  outline_.control = control.value_or(outline_.control);
  outline_.rope = rope.value_or(outline_.rope);
  if (control) require_control(outline_);
}

}  // namespace skewbench::analysis
