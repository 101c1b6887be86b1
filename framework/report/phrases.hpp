// How the report writes numbers and lists, the same in every table and sentence.
#pragma once

#include <fmt/core.h>

#include "analysis/levels.hpp"
#include "core/text.hpp"
#include "render/characters.hpp"
#include "render/document.hpp"

namespace skewbench::report {

using namespace analysis;
using namespace render;
using State = core::DatasetInfo::State;
using Scheme = core::Protocol::Scheme;
using Tone = TableCell::Tone;

std::string number(double value, int decimals = 3);           // "0.912"
std::string signed_number(double value, int decimals = 3);    // "+0.012"
std::string number(const Estimate& value, int decimals = 3);  // "0.912 ± 0.034", or "0.912 [0.880, 0.941]"
std::string three_digits(double value);                       // "0.0123", "12.3", "1230"
std::string percent(double share);                            // "4.2%"
std::string p_value(double p);                                // "0.031", "< 0.001"
std::string p_clause(double p);                               // "p = 0.031", "p < 0.001"
std::string record(const Pair& pair);                         // "12 / 1 / 3": wins, ties and losses
std::string fact_text(const FactValues* fact);                // "0.470 ± 0.031", "20" if it never varies, or "–"
std::string fact_title(const std::string& name);              // "leave-one-out AUC" for "loo_auc"

// 3, or more for a loss as small as the Brier score of a rare class.
int decimals_of(const Analysis& study, std::size_t metric);

// Joins those that are not empty.
std::string prose(std::vector<std::string> parts, std::string_view separator = " ");
inline std::string only_if(bool condition, const std::string& text) { return condition ? text : ""; }

// With every `part` replaced.
std::string replaced(std::string text, std::string_view part, std::string_view with);

// "a, b and c", or beyond `most` items "a, b and 7 more".
std::string listed(std::vector<std::string> items, std::size_t most = 12);
std::string method_names(const Measurements& study, const Indices& methods, std::size_t most = 4);
std::string dataset_names(const Analysis& study, const Indices& datasets, std::size_t most = 4);
inline std::string control_name(const Analysis& study) { return shown_name(study.outline, study.outline.control); }

struct ConditionWords {
  const char* noun;     // "label noise"
  const char* axis;     // what its levels measure
  const char* meaning;  // a sentence for the protocol, with {} for the levels
};

ConditionWords condition_words(const std::string& name);

// "noise = 0.1" and " at noise = 0.1"; empty where the rows are not altered.
std::string level_name(const Analysis& study);
std::string at_level(const Analysis& study);

// "glass", or "25 data sets from 9 sources". The scope adds the level; without a list, it is of the ranked sets.
std::string sets_name(const Analysis& study, const Indices& datasets);
inline std::string scope_name(const Analysis& study, const Indices& sets) {
  return sets_name(study, sets) + at_level(study);
}
inline std::string scope_name(const Analysis& study) { return scope_name(study, study.pool().datasets); }

// What the study's figures are averaged over: "fold", "draw", "time block", or else "split".
std::string split_noun(const Analysis& study);

// " (optimistic)" when tuned on test rows. A metric's title and phrase end in it; the phrase is for mid-sentence.
std::string optimism(const Analysis& study);
std::string metric_title(const Analysis& study, std::size_t metric);
std::string metric_phrase(const Analysis& study, std::size_t metric);
std::string metric_phrase(stats::Metric metric);

// For a label or a file's name: "gmean", "tpr-1pc".
std::string metric_slug(const Analysis& study, std::size_t metric);

// All metrics, that of the verdict first.
Indices lead_first(const Analysis& study);

// Says for which of these metrics lower is better, if for any.
std::string direction_note(const Analysis& study, const Indices& metrics);

// The test of two methods over the ranked data sets, and within each data set: "corrected t-test".
std::string test_over(const Analysis& study);
std::string test_within(const Analysis& study);

// "corrected t-test at 5%, with Holm's correction".
inline std::string with_holm(const std::string& test) { return test + " at 5%, with Holm's correction"; }

// That a pool is too small for a test of something, which needs so many sources.
std::string too_few(const Pool& pool, const std::string& what, std::size_t needed);
std::string too_few(const Ranking& ranking);
std::string friedman_sentence(const Ranking& ranking);

// What stands in place of a figure that a method lacks on a data set: "crash in 2 of 10", "no public copy".
TableCell absence(const Analysis& study, std::size_t dataset, std::size_t method);

// What a pool leaves out; and that, with how it counts data sets of one source. Either may be empty.
std::string exclusions(const Analysis& study, const Pool& pool);
std::string pool_note(const Analysis& study, const Pool& pool);

// Which column is the label, in a study of one data set. The table of data sets has those of several.
std::string label_sentence(const Analysis& study);

}  // namespace skewbench::report
