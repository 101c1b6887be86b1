// Training one method on all the rows of one data set.
#pragma once

#include <optional>

#include "pipeline/model_file.hpp"
#include "store/store.hpp"
#include "study/plan.hpp"

namespace skewbench::jobs {

// Cuts a study down to one data set and method: those named, or else its only set and the best method there. Its first
// budget becomes the threshold's. Refuses results that have no best method.
void pick_from_results(study::Study& study, const store::Results& results, const std::optional<std::string>& dataset,
                       const std::optional<std::string>& method);

// Refuses data that has changed since these results, and tells of a method that has.
void compare_with_results(const study::Plan& plan, const store::Store& results, const study::Tell& tell);

// Reads the data. The threshold is to be tuned, and the scores calibrated, unless the classifier says otherwise.
// Refuses one that cannot be saved, and two classes of which one has a single row.
study::Plan plan_fit(study::Study study, const study::Tell& tell);

// "the threshold had a recall of ...".
std::string describe_decisions(const pipeline::SavedModel& model, const stats::ConfusionMatrix& counts,
                               std::string_view verb);

// Tunes and trains on up to this many workers. None if it was interrupted. Throws std::runtime_error if a method fails.
// Refuses a model whose tuned threshold would call no row positive.
std::optional<pipeline::SavedModel> fit(const study::Plan& plan, unsigned workers, const study::Tell& tell);

}  // namespace skewbench::jobs
