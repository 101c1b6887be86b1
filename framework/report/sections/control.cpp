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
  const char* source = "the probabilities from the Bayesian signed-rank test";
  if (datasets.size() == 1)
    source = study.held_out(datasets[0]) ? "the shares of the bootstrap samples"
                                         : "the probabilities from the Bayesian correlated t-test";
  return fmt::format("Better, Equal and Worse go by {}, where a difference within {} counts as equal.", source,
                     study.outline.rope);
}

Table blank_control_table(const Analysis& study, std::size_t metric) {
  return {.id = "control-" + metric_slug(study, metric),
          .title = fmt::format("{} against its rivals by {} on {}", control_name(study), metric_phrase(study, metric),
                               scope_name(study))};
}

}  // namespace

std::string control_test_name(const Analysis& study) {
  return with_holm(test_over(study)) +
         (study.leading().controls.size() > 1 ? " over each method's rivals" : " over its rivals");
}

std::string control_untestable(const Analysis& study) {
  std::size_t rivals = 0;
  for (const ControlTests& tests : study.leading().controls)
    if (!tests.testable) rivals = std::max(rivals, tests.pairs.size());
  if (rivals == 0) return "";
  if (study.pool().datasets.size() == 1)
    return "There is only one result for each method, so no test can compare them.";
  return too_few(study.pool(), "for a test against " + core::counted(rivals, "rival"),
                 stats::datasets_needed(rivals, alpha));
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
  const std::string marks = fmt::format(
      "It is marked where the method is significantly better, and has ↓ where it is significantly worse ({}). {}",
      control_test_name(study), chances_note(study));
  table.notes = {prose({"A positive difference of the means favours the method.", only_if(tested, marks),
                        pool_note(study, study.pool())})};
  return {table};
}

Table control_counts(const Analysis& study) {
  Table table = blank_control_table(study, study.lead);
  table.id += "-counts";
  table.columns = {{"Method", false}, {"Ahead"}, {"Undecided"}, {"Behind"}, {"Better"}, {"Equal"}, {"Worse"}};
  for (const ControlTests& tests : study.leading().controls) {
    const ControlTally one({&tests, 1});
    std::vector<TableCell>& row = table.rows.emplace_back(1, study.method_name(tests.method));
    for (const std::size_t count : {one.ahead_of.size(), one.level_with.size(), one.behind.size(), one.surely_better,
                                    one.surely_equal, one.surely_worse})
      row.emplace_back(std::to_string(count));
  }
  table.notes = {
      fmt::format("Each value counts rivals. Ahead and Behind count significant differences ({}). {} Each counts where "
                  "it is at least 95%. {}",
                  control_test_name(study), chances_note(study), control_untestable(study))};
  return table;
}

}  // namespace skewbench::report
