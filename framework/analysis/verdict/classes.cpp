// What a reader must know of classes that are missed or absent, where there are more than two.
#include "analysis/verdict/parts.hpp"

namespace skewbench::analysis {
namespace {

Indices classes_that(const Outcome& outcome, const auto& test) {
  return where(up_to(outcome.classes.size()), [&](std::size_t k) { return std::invoke(test, outcome.classes[k]); });
}

// One for each set of methods that miss the same classes of a data set, with the subject's first.
std::vector<Caution> never_found(const Analysis& study, std::size_t subject) {
  std::vector<Caution> all;
  for (const std::size_t dataset : study.datasets()) {
    std::map<Indices, Indices> classes;  // by the methods that miss them
    for (const std::size_t k : up_to(study.dataset_info(dataset).classes.size())) {
      const auto misses = [&](std::size_t method) { return study.outcomes[dataset][method].classes[k].never_found(); };
      if (const Indices methods = where(study.complete_on(dataset), misses); !methods.empty())
        classes[methods].push_back(k);
    }
    for (const auto& [methods, missed] : classes) {
      all.push_back({.kind = Caution::Kind::never_found, .methods = methods, .datasets = {dataset}, .classes = missed});
      std::ranges::stable_partition(all.back().methods, [&](std::size_t method) { return method == subject; });
    }
  }
  std::ranges::stable_partition(all, [&](const Caution& one) { return one.methods[0] == subject; });
  return all;
}

}  // namespace

std::vector<Caution> class_cautions(const Analysis& study, std::size_t subject) {
  std::vector<Caution> all = never_found(study, subject);
  // The classes that it names are those of its first data set.
  const auto add = [&](Caution::Kind kind, const auto& test) {
    const Indices datasets = where(study.pool().datasets, [&](std::size_t dataset) {
      return !classes_that(study.outcomes[dataset][subject], test).empty();
    });
    if (datasets.empty()) return;
    const Indices classes = classes_that(study.outcomes[datasets[0]][subject], test);
    all.push_back({.kind = kind, .methods = {subject}, .datasets = datasets, .classes = classes});
  };
  if (contains(study.metrics, stats::Metric::gmean))
    add(Caution::Kind::zero_gmean, [](const ClassOutcome& one) { return one.missed > 0; });
  add(Caution::Kind::untested_class, [](const ClassOutcome& one) { return one.untested > 0; });
  add(Caution::Kind::untrained_class, [](const ClassOutcome& one) { return one.untrained > 0; });
  return all;
}

}  // namespace skewbench::analysis
