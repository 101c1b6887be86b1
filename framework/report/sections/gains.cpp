// The table of what each sampler adds to each baseline of its classifier.
#include "report/sections/sections.hpp"
#include "report/verdict/verdict.hpp"

namespace skewbench::report {
namespace {

// Baselines of one kind share their columns across classifiers.
std::string baseline_heading(const Analysis& study, const Gains& gains, std::size_t method) {
  const auto kind = [&](std::size_t one) { return correction_phrase(study.method_info(one).classifier); };
  if (kind(method).empty()) return "Gain";
  const bool alone = std::ranges::count(gains.family.baselines, kind(method), kind) == 1;
  return "Over " + (alone ? kind(method) : study.method_name(method));
}

// The rows of one family: its methods without a sampler, and then those with one.
void add_gain_rows(Table& table, const Analysis& study, std::size_t metric, const Gains& gains) {
  const Judge judge{study, metric, study.pool().datasets};
  const int decimals = decimals_of(study, metric);
  Indices methods = gains.family.baselines;
  methods.insert(methods.end(), gains.family.sampled.begin(), gains.family.sampled.end());
  for (const std::size_t method : methods) {
    std::vector<TableCell>& row = table.rows.emplace_back(table.columns.size(), "–");
    row[0] = study.method_name(method);
    row[1] = number(judge.mean(method), decimals);
    for (const std::vector<Pair>& pairs : gains.pairs) {
      const std::size_t baseline = pairs[0].b;
      const std::size_t column =
          place_of(table.columns, baseline_heading(study, gains, baseline), &TableColumn::heading);
      const std::optional<Pair> pair = find_pair(pairs, method, baseline);
      const bool plain = !correction(study.method_info(baseline).classifier);
      if (pair || (plain && method != baseline))
        row[column] = signed_number(judge.mean_merit(method) - judge.mean_merit(baseline), decimals);
      if (pair && gains.testable) row[column + 1] = p_value(pair->adjusted);
    }
  }
}

}  // namespace

Document gain_table(const Analysis& study, const MetricComparison& comparison) {
  if (comparison.gains.empty()) return {};
  Table table{.id = "gains-" + metric_slug(study, comparison.metric),
              .title = fmt::format("What resampling adds to {} on {}", metric_phrase(study, comparison.metric),
                                   scope_name(study)),
              .columns = {{"Method", false}, {"Mean"}, {"Gain"}, {"p (Holm)"}}};
  for (const Gains& gains : comparison.gains)
    for (const std::size_t baseline : gains.family.baselines)
      if (const std::string heading = baseline_heading(study, gains, baseline);
          place_of(table.columns, heading, &TableColumn::heading) == table.columns.size())
        table.columns.insert(table.columns.end(), {{heading}, {"p (Holm)"}});
  for (const Gains& gains : comparison.gains) add_gain_rows(table, study, comparison.metric, gains);
  drop_blank_columns(table);

  const auto is_over = [](const TableColumn& column) { return column.heading.starts_with("Over "); };
  table.notes = {prose(
      {"Gain is how much better a method is than its plain classifier.",
       only_if(std::ranges::any_of(table.columns, is_over), "The columns headed Over compare it with that baseline."),
       only_if(std::ranges::any_of(comparison.gains, &Gains::testable),
               "Each p tests the difference to its left (" + test_over(study) + ", with Holm's correction)."),
       pool_note(study, study.pool())})};
  return {table};
}

}  // namespace skewbench::report
