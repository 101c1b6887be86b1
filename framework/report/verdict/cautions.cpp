// The words of the warnings and cautions.
#include "report/verdict/verdict.hpp"

namespace skewbench::report {
namespace {

Sentence recall_sentence(const Analysis& study, const Caution& caution) {
  const core::MethodInfo& method = study.method_info(caution.methods[0]);
  return {fmt::format("At its threshold, {} finds only {} of the positives.", study.method_name(caution.methods[0]),
                      percent(caution.figure)),
          correction(method.classifier).threshold == Correction::Threshold::tuned
              ? "To find more, tune its threshold for a looser budget, as with --tune-metric tpr@10% or cost@50."
              : "To find more, give its classifier threshold=tuned, as skewbench fit does by default."};
}

}  // namespace

Sentence caution_sentence(const Analysis& study, const Caution& caution) {
  const auto filled = [&](const char* text) {
    return fmt::format(fmt::runtime(text), fmt::arg("methods", method_names(study, caution.methods)),
                       fmt::arg("sets", dataset_names(study, caution.datasets, 8)),
                       fmt::arg("metric", stats::name(study.metrics[caution.metric])),
                       fmt::arg("control", control_name(study)));
  };
  const auto say = [&](const char* text, const char* advice = "") { return Sentence{filled(text), filled(advice)}; };
  using enum Caution::Kind;
  switch (caution.kind) {
    case few_found:
      return recall_sentence(study, caution);
    case never_found:
    case zero_gmean:
    case untested_class:
    case untrained_class:
      return class_sentence(study, caution);
    case mostly_positive:
      return say(
          "In {sets} the positive class is the majority. Samplers and class weights assume that it is the rare one, so "
          "those results say nothing about resampling.",
          "Name the rare class with --positive.");
    case whole_test_part:
      return say("On {sets}, {metric} counts all the test rows of a split, so every method gets the same result.",
                 "Ask for fewer rows, or for a share such as precision@1%.");
    case idle_sampler:
      return say("In {methods} the sampler changed no row, so those results say nothing about resampling.");
    case untuned_budget:
      return say("Nothing was tuned for {metric}, and tuning for it may give much better results.",
                 "Give a classifier threshold=tuned, and add --tune-metric {metric}.");
    case tuned_on_test_rows:
      return say("These results are optimistic, because each setting was chosen on the rows that test it.");
    case time_blocks:
      return say(
          "The intervals and p-values are only a guide, because time blocks are not independent: the data may drift, "
          "and later blocks have more training rows.");
    case at_chance:
      return say("No method is shown to beat chance on {sets}.");
    case shared_sources:
      return say(
          "Some data sets were made from the same source table, so they are not independent evidence. The means, ranks "
          "and tests count each source once.",
          "To count each data set, as many papers do, run skewbench report with --by-dataset.");
    case control_absent:
      return say("The control, {control}, was not tested: it lacks complete results, or a rival that has them.");
    case sat_out:
      return say("The limit max_rows kept {methods} from running on {sets}.",
                 "To rank all methods together, run skewbench report with --datasets for the smaller sets.");
    case incomplete:
      return {exclusions(study, study.pool())};
    case data_absent:
      return say("The data of {sets} was not available, so nothing ran on it.");
  }
  return {};
}

std::vector<std::string> warning_lines(const Analysis& study, const Verdict& verdict) {
  constexpr std::size_t most = 3;
  std::vector<std::string> all = mapped(verdict.warnings, [&](const Warning& warning) {
    return fmt::format("Warning: {}: {}", study.dataset_info(warning.dataset).name, warning.finding.text);
  });
  if (all.size() > most && study.outline.datasets.size() > most) {
    all[most - 1] =
        fmt::format("Warning: there are {} more like these, under Notices in report.html.", all.size() - most + 1);
    all.resize(most);
  }
  for (const auto& [name, value] : study.outline.provenance)
    if (name == "SIMD levels")
      all.push_back(
          fmt::format("Warning: the cells were computed at different SIMD levels ({}), which round differently. A run "
                      "on one type of CPU may give slightly different results.",
                      value));
  return all;
}

}  // namespace skewbench::report
