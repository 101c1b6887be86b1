// How the methods fare from level to level of label noise or thinning.
#include "report/sections/sections.hpp"
#include "report/verdict/verdict.hpp"

namespace skewbench::report {
namespace {

std::string level_sentence(const Level& level) {
  const Analysis& study = level.study;
  const Verdict& verdict = level.verdict;
  const std::string start = study.condition().name.empty() ? "On the unaltered data" : "At " + level_name(study);
  if (!verdict.chance) return start + ", no method has complete results.";
  if (!verdict.best) return start + ", nothing beats chance.";
  std::string text = winner_clause(study) + '.';
  if (!study.leading().controls.empty())
    text = tally_clause(study) + ". " + overall_sentences(study);
  else if (verdict.standing)
    text += " It " + standing_clause(study, *verdict.standing) + '.';
  return prose({start + ", " + text, exclusions(study, study.pool())});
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
  table.notes = {prose(
      {"Methods are ranked within each level. Only the methods and data sets that are complete at every level count.",
       direction_note(first, {first.lead}),
       only_if(condition.judge(0).sources.size() < condition.datasets[0].size(),
               "Data sets from one source are averaged, and count once.")})};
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
