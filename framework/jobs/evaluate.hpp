// A saved model on later rows: its metrics, and how far the rows have drifted from those of training.
#pragma once

#include "analysis/evaluation.hpp"
#include "jobs/intake.hpp"
#include "study/plan.hpp"

namespace skewbench::jobs {

struct EvaluationRequest {
  std::vector<stats::Metric> metrics{};  // none for the usual ones
  std::string by{};                      // the column whose values are the segments
  std::string group{};                   // in place of the model's
};

// Refuses a metric that the model cannot have, a table without rows, and a column of too many segments.
analysis::Evaluation evaluate(const pipeline::LiveModel& live, data::SpecReader& reader,
                              const EvaluationRequest& request, core::Findings& findings);

// On the rows that a fit has held out.
analysis::Evaluation evaluate_holdout(const pipeline::LiveModel& live, const core::Dataset& dataset);

// What a new model keeps for these two. `inner` are its scores on the inner folds, if it had any.
pipeline::Baseline measure_baseline(const study::Plan& plan, const pipeline::LiveModel& live,
                                    const stats::ScoredRows& inner);

// The bins of each score.
std::vector<stats::Bins> bins_of_scores(const stats::ScoredRows& rows);

}  // namespace skewbench::jobs
