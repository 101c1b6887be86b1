// The tables and paragraphs of a report. A part that a study has no use for is empty.
#pragma once

#include "report/phrases.hpp"

namespace skewbench::report {

// A row for each of the methods, to which add_column() adds what `cell` gives for each row's place.
Table table_of_methods(const Analysis& study, const Indices& methods, std::string id, std::string title);

void add_column(Table& table, std::string heading, const auto& cell) {
  table.columns.push_back({std::move(heading)});
  for (std::size_t place = 0; place < table.rows.size(); ++place) table.rows[place].emplace_back(cell(place));
}

// ---- overview.cpp: a row for each ranked method, the best first

Document overview_tables(const Analysis& study);
Document time_table(const Analysis& study);
Document calibration_table(const Analysis& study);

// The main columns of the first two in one. It needs several ranked data sets.
Table digest_table(const Analysis& study);

// One of some methods' means, marked if it is the best of them.
TableCell mean_cell(const Analysis& study, std::size_t metric, const std::vector<double>& means, std::size_t place);

// ---- groups.cpp

struct Band {
  std::string name;  // "IR 1.8–8.6"
  Indices datasets;
};

std::vector<Band> imbalance_bands(const Analysis& study);

// Two columns for a table of these methods: their means as this judge has them, and their mean ranks.
void add_mean_and_rank(Table& table, const Analysis& study, std::string heading, const Judge& judge,
                       const Indices& methods);

// All methods by imbalance ratio, type of positives and overlap; and the control's lead in all of those groups.
Document group_tables(const Analysis& study);
Document difficulty_table(const Analysis& study);  // the second of them alone
Document control_by_group(const Analysis& study);

// ---- conditions.cpp

// One for each level after the first, which the verdict is about.
std::vector<std::string> level_sentences(const Levels& levels);

// The methods by the levels.
std::string condition_title(const Condition& condition);
Table condition_table(const Condition& condition);

// The main tables of a level after the first; and any of its tables, with the level added to their ids.
Document level_tables(const Analysis& study);
Document for_level(const Analysis& study, Document tables);

// ---- gains.cpp and control.cpp

Document gain_table(const Analysis& study, const MetricComparison& comparison);

// A row for each rival; and for a page that cannot hold those, a row for each of the control's methods.
Document control_table(const Analysis& study, const MetricComparison& comparison);
Table control_counts(const Analysis& study);

// The control's test with its correction, and a sentence if that cannot succeed.
std::string control_test_name(const Analysis& study);
std::string control_untestable(const Analysis& study);

// ---- results.cpp

// A table for each metric, or with a single data set one table of all metrics.
Document result_tables(const Analysis& study);

// With so few data sets, those tables have a row for each method.
constexpr std::size_t most_turned = 6;

// datasets.cpp: the sizes and difficulty of the data sets, with the facts that samplers report; and for a paper,
// without.
Table dataset_table(const Analysis& study);
Table brief_dataset_table(const Analysis& study);
const char* imbalance_words(const Analysis& study);  // "negatives per positive"

// That table, then the facts that classifiers report, and the rows that samplers added and removed.
Document fact_tables(const Analysis& study);

// ---- samplers.cpp

// A page holds the ± of so many methods.
constexpr std::size_t most_with_sd = 8;

// Without a folder that all of them have, such as keel/.
std::vector<std::string> brief_dataset_names(const Analysis& study);

// Data sets by all methods, and by the samplers of each classifier.
Table means_table(const Analysis& study, std::size_t metric);
Document classifier_tables(const Analysis& study, std::size_t metric, bool with_sd);

// Samplers by classifiers, if there are several.
Document sampler_table(const Analysis& study, const MetricComparison& comparison);

// ---- rankings.cpp

// Each ranking's table and diagram.
Document rankings(const Analysis& study);

// A mean rank with its mark, and the note that explains the mark.
TableCell rank_cell(const Ranking& ranking, std::size_t place);
std::string ranking_note(const Analysis& study, const Ranking& ranking);

// ---- published.cpp

// A table for each published metric or fact, and the sentences that count them.
Document published_tables(const Analysis& study);
std::string published_count(const Analysis& study);

// ---- remarks.cpp

// The cells' failures, or else the plugins' notices, each once and on one line. Beyond `most`, a last line counts the
// rest and ends in `pointer`.
std::vector<std::string> remark_lines(const Measurements& study, bool failures, std::size_t most,
                                      std::string_view pointer);

// The whole text of the failures that have more than a line.
Document tracebacks(const Measurements& study);

// ---- protocol.cpp and parts.cpp

// In brief it leaves out the labels and the tests.
std::string protocol_paragraph(const Levels& levels, bool brief = false);
Document protocol(const Levels& levels);
Document provenance(const core::Outline& outline);

// A sampler or classifier with its parameters, and the sources that no earlier line has cited.
struct PartLine {
  std::string text;
  std::vector<std::string> citations;
};

std::vector<PartLine> part_lines(const Analysis& study);

}  // namespace skewbench::report
