// Puts an analysis::Verdict into words. Nothing here decides.
#pragma once

#include "report/phrases.hpp"
#include "report/report.hpp"

namespace skewbench::report {

struct Sentence {
  std::string text;

  // A paper's reader has no use for these two.
  std::string advice{};  // which flags would mend it
  std::string action{};  // what to do, said before the text
};

// Its opening paragraph, and then what else a reader should know. Without the warnings.
std::vector<Sentence> verdict_sentences(const Analysis& study, const Verdict& verdict);

// Each begins "Warning:".
std::vector<std::string> warning_lines(const Analysis& study, const Verdict& verdict);

// Both, for a terminal or a page.
Document verdict_section(const Analysis& study, const Verdict& verdict);

// The commands that train the suggested models from the results in this folder.
Document next_step(const Analysis& study, const Verdict& verdict, const ResultFolder& results);

// ---- The parts of the above

std::vector<Sentence> control_sentences(const Analysis& study);
std::vector<Sentence> resampling_sentences(const Analysis& study, const Verdict& verdict);
Sentence caution_sentence(const Analysis& study, const Caution& caution);
Sentence class_sentence(const Analysis& study, const Caution& caution);

// "is significantly better than a and b, and does not differ significantly from c".
std::string standing_clause(const Analysis& study, const Standing& standing);

// "mine is significantly better in 2 of its 4 comparisons, and significantly worse in 0".
std::string tally_clause(const Analysis& study);

// "a has the best mean rank, 1.50, and a mean of 0.861".
std::string winner_clause(const Analysis& study);

// The same among all methods, beside what is said of a control; and whether another has the best mean.
std::string overall_sentences(const Analysis& study);

// The verdict's metric for mid-sentence: "Brier score (lower is better)".
std::string lead_phrase(const Analysis& study);

// "class weights", "a tuned threshold" or both; empty for a classifier with neither.
std::string correction_phrase(const core::Part& classifier);

}  // namespace skewbench::report
