#include "jobs/update.hpp"

#include <set>

#include "core/error.hpp"
#include "core/install.hpp"
#include "core/text.hpp"
#include "data/apply/levels.hpp"
#include "jobs/evaluate.hpp"
#include "jobs/fit.hpp"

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
      "new rows would put the model's threshold and calibrator out of date, and they cannot be tuned again: {}. Fit it "
      "again on all the rows. A model fitted with threshold=0,calibrate=none has neither, and can be updated.",
      cause);
}

// In the order of `labels`, which is the order in which the model learnt the rows of any one class.
std::vector<double> leave_one_out(const pipeline::Bag& bag, const core::Labels& labels) try {
  pipeline::Tally tally(bag.decomposition, labels.size());
  for (std::size_t index = 0; index < bag.models.size(); ++index) {
    const pipeline::Part& part = bag.decomposition.parts[index];
    const std::vector<double> positives_first = bag.models[index].leave_one_out(labels.size());
    auto positive = positives_first.begin();
    auto negative = positive + std::ranges::count(labels, part.back());
    std::vector<double> scores(labels.size());
    for (std::size_t row = 0; row < labels.size(); ++row)
      scores[row] = labels[row] == part.back() ? *positive++ : *negative++;
    tally.add(part, std::move(scores));
  }
  return tally.finish();
} catch (const host::MethodError& error) {
  refuse_stale_rules(error.what());
}

// From scores that no row has had a part in, as the fit's inner folds gave them.
void renew_rules(pipeline::LiveModel& live, core::Findings& findings) {
  pipeline::SavedModel& saved = live.saved;
  core::Labels labels = saved.labels;
  if (saved.class_count() == 2) {
    labels.assign(saved.positives, 1);
    labels.resize(saved.rows, 0);
  }
  const std::vector<double> scores = leave_one_out(live.bags.front(), labels);
  if (const auto goal = tuning::goal_of(saved.tuned_for))
    tuning::tune_decision(*goal, {scores, labels}, saved.threshold, saved.offsets);
  saved.baseline.inner_scores = bins_of_scores({scores, labels});
  saved.offsets = tuning::without_favouring(live.bags.front().decomposition.absent, saved.offsets);
  saved.calibrator = stats::calibrate(saved.calibration, scores, labels);
  const stats::ConfusionMatrix counts = stats::confusion_matrix(
      {.scores = scores, .labels = labels, .threshold = saved.threshold, .offsets = saved.offsets});
  findings.push_back({"update", "With each row left out in turn, " + describe_decisions(saved, counts, "now has")});
}

void teach(pipeline::LiveModel& live, const core::Samples& batch, core::Findings& findings) {
  pipeline::Bag& bag = live.bags.front();
  for (const std::uint8_t label : bag.decomposition.absent)
    if (std::ranges::count(batch.y, label) > 0)
      throw core::Refusal(
          "the model has not learnt the class \"{}\", which the batch has. Fit it again on all the rows.",
          live.saved.spec.label.names()[label]);
  host::Remarks remarks;
  live.saved.states.clear();
  for (std::size_t index = 0; index < bag.models.size(); ++index) {
    const core::Samples rows = pipeline::rows_of_part(bag.decomposition.parts[index], batch);
    if (!rows.y.empty()) bag.models[index].update(rows, remarks);
    live.saved.states.push_back(bag.models[index].save());
  }
  for (const std::string& notice : std::set(remarks.notices.begin(), remarks.notices.end()))
    findings.push_back({"method", notice});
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
  const pipeline::Decomposition& decomposition = live.bags.front().decomposition;
  if (decomposition.classes > 2 && decomposition.scheme == pipeline::Scheme::whole)
    throw core::Refusal("{} learns online only two classes at a time. Fit it again with decompose=ovr.",
                        live.method.name);
  if (!live.saved.spec.weights.name.empty())
    throw core::Refusal(
        "a model of weighted rows cannot be updated, since a batch is learnt without weights. Fit it again on all the "
        "rows.");
  if (!has_learnt_rules(live.saved)) return;
  if (decomposition.scheme == pipeline::Scheme::ovo) refuse_stale_rules("each pair of classes knows only its own rows");
  if (!live.saved.sampler.empty()) refuse_stale_rules("the model holds the rows of " + live.saved.sampler);
  if (!live.saved.independent_rows)
    refuse_stale_rules("its rows have groups or times, or an earlier version did not record whether they have");
}

Applied update(pipeline::LiveModel& live, data::SpecReader& reader) {
  pipeline::SavedModel& saved = live.saved;
  pipeline::Preparation widened = saved.preparation;
  Applied applied;
  core::Samples batch =
      read_labelled(saved, reader, applied, [&](std::span<const double> values) { widen(widened, values); });
  batch.classes = saved.class_count();
  if (!saved.sampler.empty())
    applied.findings.push_back(
        {"update",
         fmt::format("The model was fitted after {}, but a batch is learnt without resampling.", saved.sampler)});
  teach(live, batch, applied.findings);

  saved.written_by = core::version();
  saved.rows += applied.rows;
  if (batch.classes == 2)
    saved.positives += applied.positives;
  else
    saved.labels.insert(saved.labels.end(), batch.y.begin(), batch.y.end());
  saved.preparation = std::move(widened);
  data::hash_many_levels(saved.spec);
  saved.baseline.own_scores.clear();  // of the model as it was
  if (has_learnt_rules(saved)) renew_rules(live, applied.findings);
  return applied;
}

}  // namespace skewbench::jobs
