// The words of the warnings and cautions.
#include "report/verdict/verdict.hpp"

namespace skewbench::report {
namespace {

Sentence recall_sentence(const Analysis& study, const Caution& caution) {
  const core::MethodInfo& method = study.method_info(caution.methods[0]);
  return {fmt::format("At its threshold {} finds {} positives: {} of them.", study.method_name(caution.methods[0]),
                      caution.figure < 0.1 ? "almost no" : "few", percent(caution.figure)),
          correction(method.classifier).threshold == Correction::Threshold::tuned
              ? "To find more, tune its threshold for a looser budget, as with --tune-metric tpr@10% or cost@50."
              : "Compare it with threshold=tuned on its classifier, which a saved model has unless it is given a "
                "threshold."};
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
          "In {sets} the positive class is the majority. Samplers and weights take it to be the rare one, so this says "
          "nothing about resampling.",
          "Name the rare class with --positive.");
    case whole_test_part:
      return say("On {sets}, {metric} takes in a whole test part, so it is the base rate for every method.",
                 "Give fewer rows, or a share such as precision@1%.");
    case idle_sampler:
      return say("In {methods} the sampler changed no row, so those figures say nothing about resampling.");
    case untuned_budget:
      return say("No threshold or setting was chosen for {metric}, so a model may do much better by it.",
                 "Give a classifier threshold=tuned, and add --tune-metric {metric}.");
    case tuned_on_test_rows:
      return say("These figures are optimistic: each setting was chosen on the rows that test it.");
    case time_blocks:
      return say(
          "Time blocks are not independent draws: their spread includes drift and a growing training set, so intervals "
          "and p-values over them are only a guide.");
    case at_chance:
      return say("Nothing beats chance on {sets}.");
    case shared_sources:
      return say(
          "Data sets cut from one table are no separate evidence, so the means, ranks and tests count each source "
          "once.",
          "To count each data set, as many papers do, run skewbench report with --by-dataset.");
    case control_absent:
      return say("The control, {control}, has no complete results here, or no rival.");
    case sat_out:
      return say("There are too many rows in {sets} for {methods}, so they ran on the other data sets alone.",
                 "To rank them among all methods, run skewbench report with --datasets for those sets.");
    case incomplete:
      return {exclusions(study, study.pool())};
    case data_absent:
      return say("Not run, for want of the data: {sets}.");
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
                      "on one type of CPU may give slightly different figures.",
                      value));
  return all;
}

}  // namespace skewbench::report
