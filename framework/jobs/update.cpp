#include "jobs/update.hpp"

#include "core/error.hpp"
#include "core/install.hpp"
#include "core/text.hpp"
#include "data/apply/levels.hpp"
#include "tuning/nested.hpp"

namespace skewbench::jobs {
namespace {

void widen(pipeline::Preparation& preparation, std::span<const double> values) {
  for (std::size_t k = 0; k < values.size(); ++k) {
    pipeline::Feature& feature = preparation.features[k];
    if (!feature.levels.empty()) continue;
    feature.lowest = std::min(feature.lowest, values[k]);  // a NaN in second place is passed over
    feature.highest = std::max(feature.highest, values[k]);
  }
}

bool has_learnt_rules(const pipeline::SavedModel& saved) {
  return !saved.tuned_for.empty() || saved.calibration != stats::Calibration::none;
}

[[noreturn]] void refuse_stale_rules(std::string_view cause) {
  throw core::Refusal(
      "new rows would make the model's threshold and calibrator untrue, and they cannot be learnt again: {}. Fit it "
      "again on all the rows. A model fitted with threshold=0,calibrate=none has neither, and can be updated.",
      cause);
}

// From scores that no row has had a part in, as the fit's inner folds gave them.
void renew_rules(pipeline::LiveModel& live, core::Findings& findings) {
  pipeline::SavedModel& saved = live.saved;
  std::vector<double> scores;
  try {
    scores = live.bags.front().leave_one_out(saved.rows);
  } catch (const host::MethodError& error) {
    refuse_stale_rules(error.what());
  }
  core::Labels labels(saved.positives, 1);
  labels.resize(saved.rows, 0);
  if (const auto goal = tuning::goal_of(saved.tuned_for))
    saved.threshold = tuning::tuned_threshold(*goal, scores, labels);
  saved.calibrator = stats::calibrate(saved.calibration, scores, labels);
  const std::string rates = stats::describe(stats::confusion(scores, labels, saved.threshold));
  findings.push_back({"update", "With each row left out in turn, the threshold now has " + rates});
}

}  // namespace

void require_updates(const pipeline::LiveModel& live, const host::Registry& registry) {
  if (live.bags.size() > 1)
    throw core::Refusal("a model of several bags cannot be updated. Fit it again on all the rows.");
  if (!live.method.updates) {
    std::vector<std::string> able;
    for (const host::Description& method : registry.methods)
      if (method.updates) able.push_back(method.name);
    throw core::Refusal("{} does not learn online, so it cannot be updated. Fit it again on all the rows{}.",
                        live.method.name, able.empty() ? "" : ", or use " + core::join(able, " or "));
  }
  if (!has_learnt_rules(live.saved)) return;
  if (!live.saved.sampler.empty()) refuse_stale_rules("the model holds the rows of " + live.saved.sampler);
  if (!live.saved.independent_rows)
    refuse_stale_rules("its rows have groups or times, or an earlier version did not record whether they have");
}

Applied update(pipeline::LiveModel& live, data::SpecReader& reader) {
  pipeline::SavedModel& saved = live.saved;
  pipeline::Preparation widened = saved.preparation;
  Applied applied;
  const core::Samples batch =
      read_labelled(saved, reader, applied, [&](std::span<const double> values) { widen(widened, values); });
  if (!saved.sampler.empty())
    applied.findings.push_back(
        {"update",
         fmt::format("The model was fitted after {}, but a batch is learnt without resampling.", saved.sampler)});
  host::Remarks remarks;
  live.bags.front().update(batch, remarks);
  for (const std::string& notice : remarks.notices) applied.findings.push_back({"method", notice});

  saved.written_by = core::version();
  saved.rows += applied.rows;
  saved.positives += applied.positives;
  saved.preparation = std::move(widened);
  saved.states = {live.bags.front().save()};
  data::hash_many_levels(saved.spec);
  if (has_learnt_rules(saved)) renew_rules(live, applied.findings);
  return applied;
}

}  // namespace skewbench::jobs
