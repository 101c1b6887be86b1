#include "jobs/fit.hpp"

#include "core/install.hpp"
#include "run/scheduler.hpp"

namespace skewbench::jobs {
namespace {

// The rates are those of the rows that the threshold was chosen on, and so lean a little to the good side.
std::string describe_inner_rates(const stats::Confusion& counts) {
  const auto percent = [&](stats::Metric metric) { return 100 * stats::measure(metric, {.counts = counts}); };
  return fmt::format(
      "On inner folds the threshold had a recall of {:.3g}% ({} of {}), a precision of {:.3g}% and a false-alarm rate "
      "of {:.3g}%.",
      percent(stats::Metric::tpr), counts.tp, counts.tp + counts.fn, percent(stats::Metric::precision),
      percent(stats::Metric::fpr));
}

bool shifts_scores(const core::MethodInfo& method, const pipeline::Recipe& recipe) {
  return !recipe.samplers.empty() || recipe.weight != 1 || recipe.bags > 1 || method.classifier.resamples;
}

}  // namespace

void require_recall(study::Study& study, double recall) {
  study.tuning.recall = recall;
  study::Entry& classifier = study.data.front().grid.classifiers.front();
  const bool given = classifier.parameter("threshold") != nullptr;
  for (pipeline::Recipe& recipe : classifier.settings) {
    if (given && recipe.threshold)
      throw core::Refusal("{}: --recall sets the threshold too. Give one of the two.", classifier.place);
    recipe.threshold.reset();
  }
}

study::Plan plan_fit(study::Study study, const study::Tell& tell) {
  const study::Entry& classifier = study.grid.classifiers.front();
  if (!classifier.method->saves)
    throw core::Refusal("{}: a {} classifier cannot be saved, so there would be no model. Choose a native one.",
                        classifier.place, classifier.method->name);
  study::Plan plan = study::make_plan(std::move(study), study::Plan::Purpose::deploy, tell);

  const core::Dataset& dataset = plan.datasets.front();
  const std::size_t positives = dataset.positives();
  if (positives == 1 || positives + 1 == dataset.rows())
    throw core::Refusal("{}: the class \"{}\" has only one row, too few to learn from. Add rows, or check its label.",
                        plan.study.data.front().place, positives == 1 ? dataset.positive : dataset.negative);
  return plan;
}

std::optional<pipeline::SavedModel> fit(const study::Plan& plan, unsigned workers, const study::Tell& tell) {
  run::FinishedCell outcome;
  const auto keep = [&](study::CellId /*cell*/, run::FinishedCell finished) { outcome = std::move(finished); };
  const run::Forecast forecast = run::forecast(plan, plan.cells(), workers);
  std::ranges::for_each(forecast.warnings, tell);
  if (!run::compute(plan, plan.cells(), forecast, workers, keep, [] {})) return std::nullopt;
  if (outcome.cell.status != core::Status::ok)
    throw std::runtime_error(
        fmt::format("No model is written: {}: {}", core::name(outcome.cell.status), outcome.cell.reason));
  for (const std::string& notice : outcome.cell.notices) tell("  notice: " + notice);
  for (const std::string& skip : outcome.cell.skips) tell("  notice: " + skip);

  const core::Dataset& dataset = plan.datasets.front();
  const core::Rows train = plan.partition({0, 0}).train;
  const study::Pairing pairing = plan.pairing(0);
  const core::Trial& trial = outcome.cell.trials.front();
  const core::MethodInfo& method = plan.layout.outline.methods.front();
  const bool shifted = shifts_scores(method, pairing.recipe(trial.setting));
  if (shifted && method.classifier.log_odds && !trial.calibrator)
    tell(
        "  warning: the model's outputs read as probabilities, but resampling, weights or bags have shifted them and "
        "they "
        "are not calibrated. Add calibrate=sigmoid to the classifier before using them so.");
  if (plan.count_inner({0, 0}) > 0) tell(describe_inner_rates(outcome.inner_counts));
  if (plan.count_inner({0, 0}) > 0 && outcome.inner_counts.fn > 9 * outcome.inner_counts.tp)
    tell(
        "  warning: at that threshold the model finds almost no positives. Tune it for a looser budget, as with "
        "threshold=tuned and --tune-metric tpr@10%, or give --recall.");
  return pipeline::SavedModel{.written_by = std::string(core::version()),
                              .classifier = pairing.classifier.method->name,
                              .sampler = pairing.sampler.method ? pairing.sampler.method->name : "",
                              .parameters = core::describe(trial.choices),
                              .rows = train.size(),
                              .positives = core::count_positives(study::labels_of(dataset, train)),
                              .spec = plan.origins.front().spec,
                              .preparation = std::move(outcome.preparation),
                              .threshold = trial.threshold,
                              .calibrator = trial.calibrator,
                              .shifted = shifted,
                              .states = std::move(outcome.states)};
}

}  // namespace skewbench::jobs
