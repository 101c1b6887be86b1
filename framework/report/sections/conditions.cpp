// How the methods fare from level to level of label noise or thinning.
#include "report/sections/sections.hpp"
#include "report/verdict/verdict.hpp"

namespace skewbench::report {
namespace {

std::string control_at_level(const Analysis& study) {
  const std::vector<ControlTests>& controls = study.leading().controls;
  const ControlTally all(controls);
  const std::string comparisons = core::counted(all.comparisons, "comparison");
  if (std::ranges::any_of(controls, &ControlTests::testable))
    return fmt::format("{} is ahead in {} and behind in {} of its {}", control_name(study), all.ahead_of.size(),
                       all.behind.size(), comparisons);
  std::size_t leads = 0;
  for (const ControlTests& tests : controls)
    leads += std::ranges::count_if(tests.pairs, [](const Pair& pair) { return stats::rounded(pair.lead) > 0; });
  return fmt::format("{} has the better mean in {} of its {}", control_name(study), leads, comparisons);
}

std::string level_sentence(const Level& level) {
  const Analysis& study = level.study;
  const Verdict& verdict = level.verdict;
  const std::string start = study.condition().name.empty() ? "On the unaltered data" : "At " + level_name(study);
  if (!verdict.chance) return start + ", no method has complete results.";
  if (!verdict.best) return start + ", nothing beats chance.";
  std::string text = fmt::format("the first rank goes to {}, with a mean of {}", study.method_name(*verdict.best),
                                 number(study.ranking().means[0], decimals_of(study, study.lead)));
  if (!study.leading().controls.empty())
    text = control_at_level(study) + "; " + text;
  else if (verdict.standing)
    text += "; it " + standing_clause(study, *verdict.standing);
  return prose({start + ", " + text + '.', exclusions(study, study.pool())});
}

}  // namespace

std::vector<std::string> level_sentences(const Levels& levels) {
  std::vector<std::string> all;
  for (std::size_t i = 1; i < levels.size(); ++i) all.push_back(level_sentence(levels[i]));
  return all;
}

std::string condition_title(const Condition& condition) {
  const Analysis& first = *condition.levels[0];
  return fmt::format("{} under {} on {}", metric_title(first, first.lead), condition_words(condition.name).noun,
                     sets_name(first, condition.datasets[0]));
}

Table condition_table(const Condition& condition) {
  const Analysis& first = *condition.levels[0];
  Table table = table_of_methods(first, condition.methods, "condition-" + condition.name, condition_title(condition));
  for (const std::size_t i : up_to(condition.levels.size()))
    add_mean_and_rank(table, first, level_name(*condition.levels[i]), condition.judge(i), condition.methods);
  table.notes = {
      prose({"Means and ranks within each level, of the methods and data sets that are complete at every level.",
             direction_note(first, {first.lead}),
             only_if(condition.judge(0).sources.size() < condition.datasets[0].size(),
                     "Each source counts once, with the mean of its data sets.")})};
  return table;
}

Document level_tables(const Analysis& study) {
  Document document = result_tables(study);
  const MetricComparison& comparison = study.leading();
  append(document, comparison.controls.empty() ? gain_table(study, comparison) : control_table(study, comparison));
  append(document, published_tables(study));
  return for_level(study, std::move(document));
}

Document for_level(const Analysis& study, Document tables) {
  for (Block& block : tables)
    if (Table* table = std::get_if<Table>(&block)) table->id += '-' + slug(level_name(study));
  return tables;
}

}  // namespace skewbench::report
