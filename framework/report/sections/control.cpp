// The control against each of its rivals.
#include "report/sections/sections.hpp"

namespace skewbench::report {
namespace {

// Marked where the first method of the pair is ahead, or behind.
Tone tone_of(const Pair& pair) {
  if (!pair.significant()) return Tone::normal;
  return pair.favours_a ? Tone::best : Tone::behind;
}

std::string chances_note(const Analysis& study) {
  const Indices& datasets = study.pool().datasets;
  const char* source = "its chances by the Bayesian signed-rank test";
  if (datasets.size() == 1)
    source = study.held_out(datasets[0]) ? "its shares of the bootstrap resamples"
                                         : "its chances by the Bayesian correlated t-test";
  return fmt::format("Better, equal and worse are {}, with a rope of {}.", source, study.outline.rope);
}

Table blank_control_table(const Analysis& study, std::size_t metric) {
  return {.id = "control-" + metric_slug(study, metric),
          .title = fmt::format("{} against its rivals by {} on {}", control_name(study), metric_phrase(study, metric),
                               scope_name(study))};
}

}  // namespace

std::string control_test_name(const Analysis& study) {
  return fmt::format("{}, Holm over {} comparisons alone, 5%", test_over(study),
                     study.leading().controls.size() > 1 ? "each method's own" : "these");
}

std::string control_untestable(const Analysis& study) {
  std::size_t rivals = 0;
  for (const ControlTests& tests : study.leading().controls)
    if (!tests.testable) rivals = std::max(rivals, tests.pairs.size());
  if (rivals == 0) return "";
  if (study.pool().datasets.size() == 1) return "A test needs a figure on each of several folds.";
  return too_few(study.pool(), "against " + core::counted(rivals, "rival"), stats::datasets_needed(rivals, alpha));
}

Document control_table(const Analysis& study, const MetricComparison& comparison) {
  if (comparison.controls.empty()) return {};
  Table table = blank_control_table(study, comparison.metric);
  table.columns = {{"Method", false}, {"Rival", false}, {"Difference"}, {"Wins / ties / losses"},
                   {"p (Holm)"},      {"Better"},       {"Equal"},      {"Worse"}};
  table.stub = 2;
  const bool tested = !comparison.controls[0].chances.empty();
  for (const ControlTests& tests : comparison.controls) {
    for (std::size_t i = 0; i < tests.pairs.size(); ++i) {
      const Pair& pair = tests.pairs[i];
      std::vector<TableCell> row{study.method_name(pair.a), study.method_name(pair.b)};
      row.emplace_back(signed_number(pair.lead, decimals_of(study, comparison.metric)), tone_of(pair));
      row.emplace_back(study.pool().datasets.size() > 1 ? record(pair) : "–");
      if (tested) {
        const auto [better, equal, worse] = tests.chances[i];
        row.insert(row.end(), {p_value(pair.adjusted), number(better, 2), number(equal, 2), number(worse, 2)});
      }
      row.resize(table.columns.size(), "–");
      table.rows.push_back(std::move(row));
    }
  }
  drop_blank_columns(table);
  const std::string marks = fmt::format("It is marked where the method is ahead, and ↓ where it is behind ({}). {}",
                                        control_test_name(study), chances_note(study));
  table.notes = {prose({"A positive difference of the means favours the method.", only_if(tested, marks),
                        pool_note(study, study.pool())})};
  return {table};
}

Table control_counts(const Analysis& study) {
  Table table = blank_control_table(study, study.lead);
  table.id += "-counts";
  table.columns = {{"Method", false}, {"Ahead"}, {"Not told apart"}, {"Behind"}, {"Better"}, {"Equal"}, {"Worse"}};
  for (const ControlTests& tests : study.leading().controls) {
    const ControlTally one({&tests, 1});
    std::vector<TableCell>& row = table.rows.emplace_back(1, study.method_name(tests.method));
    for (const std::size_t count : {one.ahead_of.size(), one.level_with.size(), one.behind.size(), one.surely_better,
                                    one.surely_equal, one.surely_worse})
      row.emplace_back(std::to_string(count));
  }
  table.notes = {
      fmt::format("Counts of rivals ({}). Better, equal and worse count the Bayesian chances of 95% or "
                  "more, with a rope of {}. {}",
                  control_test_name(study), study.outline.rope, control_untestable(study))};
  return table;
}

}  // namespace skewbench::report
