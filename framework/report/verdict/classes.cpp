// The words for classes that are missed or absent.
#include "report/sections/classes.hpp"
#include "report/verdict/verdict.hpp"

namespace skewbench::report {
namespace {

// `"a" and "b" of ecoli`, and how many more data sets have such classes.
std::string classes_phrase(const Analysis& study, const Caution& caution) {
  const std::size_t more = caution.datasets.size() - 1;
  return class_names(study.dataset_info(caution.datasets[0]).classes, caution.classes) +
         only_if(study.outline.datasets.size() > 1, " of " + study.dataset_name(caution.datasets[0])) +
         only_if(more > 0, fmt::format(" (and others in {})", core::counted(more, "more data set")));
}

Sentence never_found_sentence(const Analysis& study, const Caution& caution) {
  const core::DatasetInfo& dataset = study.dataset_info(caution.datasets[0]);
  const std::size_t methods = caution.methods.size();
  const bool all = methods > 1 && methods == study.complete_on(caution.datasets[0]).size();
  std::size_t rows = 0;
  for (const std::size_t k : caution.classes) rows += dataset.class_rows[k];
  const bool several = caution.classes.size() > 1;
  const std::string who = all ? "No method ever finds"
                              : method_names(study, caution.methods, 3) + " never find" + only_if(methods == 1, "s");
  return {fmt::format("{} the class{} {}, with {}{}.", who, only_if(several, "es"), classes_phrase(study, caution),
                      core::counted(rows, "row"), only_if(several, " in all"))};
}

Sentence zero_gmean_sentence(const Analysis& study, const Caution& caution) {
  const std::size_t gmean = place_of(study.metrics, stats::Metric::gmean);
  std::size_t zeros = 0;
  std::size_t splits = 0;
  for (const std::size_t dataset : study.pool().datasets) {
    const std::vector<double>& folds = study.estimate(dataset, caution.methods[0], gmean).folds;
    zeros += std::ranges::count(folds, 0.0);
    splits += folds.size();
  }
  return {fmt::format("The G-mean is 0 whenever a method misses a whole class. That happens to {}{}, with {}.",
                      study.method_name(caution.methods[0]),
                      only_if(splits > 1, fmt::format(" in {} of {}", zeros, core::counted(splits, split_noun(study)))),
                      classes_phrase(study, caution)),
          study.lead == gmean ? "The metrics balanced_accuracy and gmean@0.001 still count the other classes."
                              : "This verdict goes by " + metric_phrase(study, study.lead) + " instead."};
}

}  // namespace

Sentence class_sentence(const Analysis& study, const Caution& caution) {
  if (caution.kind == Caution::Kind::never_found) return never_found_sentence(study, caution);
  if (caution.kind == Caution::Kind::zero_gmean) return zero_gmean_sentence(study, caution);
  if (caution.kind == Caution::Kind::untested_class)
    return {fmt::format("Some splits have no test row of {}. A class counts only in the splits that test it.",
                        classes_phrase(study, caution))};
  return {fmt::format("Some splits have no training row of {}. No method can find a class that it has not seen.",
                      classes_phrase(study, caution))};
}

}  // namespace skewbench::report
