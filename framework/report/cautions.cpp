// What a reader must know before trusting a verdict.
#include <map>

#include "report/sections.hpp"

namespace skewbench::report {
namespace {

Indices datasets_that(const Findings& found, const auto& test) {
  return where(found.datasets(), [&](std::size_t dataset) { return test(found.outline.datasets[dataset]); });
}

std::string majority_caution(const Findings& found, Advice advice) {
  const Indices datasets = mostly_positive(found);
  if (datasets.empty()) return "";
  const core::DatasetInfo& first = found.outline.datasets[datasets[0]];
  return fmt::format(
      "In {} the positive class is the majority{}. Samplers and weights take it to be the rare one, so this says "
      "nothing of whether resampling helps.{}",
      dataset_names(found, datasets, 4),
      datasets.size() == 1 ? fmt::format(": \"{}\" has {} of {} rows", first.positive, first.positives, first.rows)
                           : "",
      advised(advice, "Name the rare class with --positive."));
}

std::string idle_caution(const Findings& found) {
  const Indices methods = where(found.pool().methods, [&](std::size_t method) { return idle(found, method); });
  if (methods.empty()) return "";
  return fmt::format(
      "In {} the sampler changed no row at the settings used, so {} figures say nothing of whether resampling helps.",
      method_names(found, methods, 4), methods.size() == 1 ? "its" : "their");
}

std::string skip_caution(const Findings& found) {
  std::map<std::string, std::pair<std::size_t, std::size_t>> samplers;  // the cells skipped, and all
  for (const std::size_t dataset : found.datasets()) {
    for (const std::size_t method : found.complete_on(dataset)) {
      auto& [skipped, all] = samplers[found.outline.methods[method].sampler.name];
      skipped += found.outcomes[dataset][method].skipped;
      all += found.outcomes[dataset][method].cells;
    }
  }
  std::vector<std::string> counts;
  for (const auto& [name, cells] : samplers)
    if (cells.first > 0)
      counts.push_back(fmt::format("{} in {} of {}", name, cells.first, core::counted(cells.second, "cell")));
  return counts.empty() ? ""
                        : "A sampler that raised an error was skipped in that fit, be it in tuning or the last: " +
                              listed(counts, 4) + '.';
}

std::string budget_caution(const Findings& found, Advice advice) {
  const std::string budget = stats::name(found.metrics[found.lead]);
  if (budget.find('@') == std::string::npos || budget == found.outline.tune_metric) return "";
  return fmt::format(
      "No threshold or setting was chosen for {}, so a model may do much better by it.{}", budget,
      advised(advice, fmt::format("Give a classifier threshold=tuned, and add --tune-metric {}.", budget)));
}

std::string whole_part_caution(const Findings& found, Advice advice) {
  for (const stats::Metric metric : found.metrics) {
    const std::string name = stats::name(metric);
    if (!name.starts_with("precision@") || name.ends_with('%')) continue;
    const Indices small = where(found.pool().datasets, [&](std::size_t dataset) {
      const Outcome& outcome = found.outcomes[dataset][found.pool().methods[0]];
      const auto [tp, fp, tn, fn] = outcome.counts;
      return static_cast<double>(tp + fp + tn + fn) <= metric.argument * static_cast<double>(outcome.cells);
    });
    if (!small.empty())
      return fmt::format("On {}, {} takes in a whole test part, so it is the base rate for every method.{}",
                         dataset_names(found, small, 4), name,
                         advised(advice, "Give fewer rows, or a share such as precision@1%."));
  }
  return "";
}

std::string bags_caution(const Findings& found, Advice advice) {
  if (place_of(found.metrics, stats::Input::probabilities, stats::input) == found.metrics.size()) return "";
  const Indices methods = where(found.pool().methods, [&](std::size_t method) {
    const auto bags = [](const core::Named& one) { return one.name == "bags" && one.value != "0" && one.value != "1"; };
    return std::ranges::any_of(found.outline.methods[method].classifier.parameters, bags) &&
           !found.outcomes[found.pool().datasets[0]][method].calibrated;
  });
  if (methods.empty()) return "";
  return fmt::format("In {} the bags' log-odds are averaged, which can make the probabilities too sure.{}",
                     method_names(found, methods, 4), advised(advice, "Give such a classifier calibrate=sigmoid."));
}

std::string absent_data(const Findings& found, State state, const char* cause) {
  const Indices out = datasets_that(found, [&](const core::DatasetInfo& dataset) { return dataset.state == state; });
  return out.empty() ? "" : fmt::format("Not run, because {}: {}.", cause, dataset_names(found, out));
}

}  // namespace

bool idle(const Findings& found, std::size_t method) {
  return !found.outline.methods[method].sampler.plugin.empty() &&
         std::ranges::all_of(found.pool().datasets, [&](std::size_t dataset) {
           return found.outcomes[dataset][method].rows_added + found.outcomes[dataset][method].rows_removed == 0;
         });
}

Indices mostly_positive(const Findings& found) {
  return where(found.pool().datasets, [&](std::size_t dataset) {
    return 2 * found.outline.datasets[dataset].positives > found.outline.datasets[dataset].rows;
  });
}

std::vector<std::string> warnings(const Findings& found) {
  constexpr std::size_t most = 3;
  std::vector<std::string> all;
  for (const bool leaks : {true, false})
    for (const core::DatasetInfo& dataset : found.outline.datasets)
      for (const core::Finding& finding : dataset.findings)
        if (finding.level != core::Level::notice && (finding.code == "leak") == leaks)
          all.push_back(fmt::format("Warning: {}: {}", dataset.name, finding.text));
  if (all.size() > most && found.outline.datasets.size() > most) {
    all[most - 1] =
        fmt::format("Warning: there are {} more like these, under Notices in report.html.", all.size() - most + 1);
    all.resize(most);
  }
  for (const auto& [name, value] : found.outline.provenance)
    if (name == "SIMD levels")
      all.push_back(fmt::format(
          "Warning: the cells were computed at different SIMD levels ({}), which round differently. A run on one "
          "type of CPU may give slightly different figures.",
          value));
  return all;
}

std::string dependence_caution(const Findings& found) {
  using Scheme = core::Protocol::Scheme;
  const auto any = [&](const auto& test) {
    return !datasets_that(found, [&](const auto& one) { return test(one.protocol); }).empty();
  };
  return prose(
      {any([](const core::Protocol& split) { return split.kind == Scheme::time_blocks; })
           ? "Time blocks are not independent draws: their spread includes drift and a growing training set, so "
             "intervals and "
             "p-values over them are only a guide."
           : "",
       any([](const core::Protocol& split) { return split.kind == Scheme::holdout && split.grouped; })
           ? "The bootstrap draws rows, not groups, so its intervals are too narrow where a group's rows are alike."
           : ""});
}

std::string label_sentence(const Findings& found) {
  const Indices known = datasets_that(found, [](const core::DatasetInfo& dataset) { return !dataset.target.empty(); });
  if (known.empty()) return "";
  const auto target = [&](std::size_t dataset) { return found.outline.datasets[dataset].target; };
  if (known.size() == 1)
    return fmt::format(R"(The label is the column "{}", and its positive class is "{}".)", target(known[0]),
                       found.outline.datasets[known[0]].positive);
  std::vector<std::string> columns;
  for (const std::size_t dataset : known) add_once(columns, target(dataset));
  const auto with_place = [&](const std::string& column) {
    const Indices sets = where(known, [&](std::size_t dataset) { return target(dataset) == column; });
    return fmt::format("\"{}\" in {}", column, columns.size() == 1 ? "every data set" : scope_name(found, sets));
  };
  if (columns.size() > 3)
    return fmt::format("The label is the column {}, and has one of {} other names in the rest.", with_place(columns[0]),
                       columns.size() - 1);
  return fmt::format("The label is the column {}.", listed(mapped(columns, with_place)));
}

std::vector<std::string> cautions(const Findings& found, Advice advice) {
  const bool one_holdout = found.pool().datasets.size() == 1 && found.held_out(found.pool().datasets[0]);
  return {majority_caution(found, advice),
          whole_part_caution(found, advice),
          idle_caution(found),
          skip_caution(found),
          budget_caution(found, advice),
          bags_caution(found, advice),
          found.outline.tune_on_test ? "These figures are optimistic: each setting was chosen on the rows that test it."
                                     : "",
          one_holdout ? "One holdout has no folds: the 95% intervals in brackets are from a bootstrap over its rows, "
                        "and leave out how another training set would change the models."
                      : "",
          dependence_caution(found),
          exclusions(found, found.pool()),
          absent_data(found, State::missing, "the data is missing"),
          absent_data(found, State::not_public, "there is no public copy"),
          label_sentence(found)};
}

}  // namespace skewbench::report
