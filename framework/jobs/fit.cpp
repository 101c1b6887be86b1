#include "jobs/fit.hpp"

#include "core/install.hpp"
#include "core/random.hpp"
#include "data/apply/levels.hpp"
#include "jobs/evaluate.hpp"
#include "pipeline/classes/small_classes.hpp"
#include "run/scheduler.hpp"
#include "tuning/carry_over.hpp"

namespace skewbench::jobs {
namespace {

constexpr std::string_view without_tuning = "give the classifier threshold=0,calibrate=none";

bool shifts_scores(const study::Pairing& pairing, const pipeline::Recipe& recipe) {
  return pairing.sampler.method != nullptr || recipe.weight != 1 || recipe.bags > 1 ||
         recipe.classifier.method->resamples;
}

std::vector<std::size_t> class_sizes(const study::Plan& plan) {
  return core::class_sizes(plan.datasets.front().labels, plan.datasets.front().class_count());
}

void apply_defaults(study::Study& study) {
  study::Grid& grid = study.data.front().grid;
  const study::Pairing pairing = grid.pairing(study.methods.front());
  study::Entry& classifier = grid.classifiers[study.methods.front().classifier];
  const auto given = [&](const char* name) {
    return classifier.parameter(name) != nullptr && host::is_host_parameter(*classifier.method, name);
  };
  // A metric such as precision alone can choose a setting, but its best threshold is at one end.
  if (!given("threshold") && !study.tuning.budget && stats::one_sided(study.tuning.metric))
    study.tuning.budget = stats::Metric::gmean;
  for (pipeline::Recipe& recipe : classifier.settings) {
    if (!given("threshold")) recipe.threshold.reset();
    if (recipe.threshold && study.tuning.recall)
      throw core::Refusal("{}: --recall sets the threshold too. Give one of the two.", classifier.place);
    const bool log_odds = classifier.method->log_odds && !shifts_scores(pairing, recipe);
    if (!given("calibrate"))
      recipe.calibration = log_odds ? stats::Calibration::if_needed : stats::Calibration::sigmoid;
  }
}

std::optional<run::FinishedCell> train(const study::Plan& plan, unsigned workers, const study::Tell& tell) {
  run::FinishedCell outcome;
  const auto keep = [&](study::CellId /*cell*/, run::FinishedCell finished) { outcome = std::move(finished); };
  const run::Forecast forecast = run::forecast(plan, plan.cells(), workers);
  std::ranges::for_each(forecast.warnings, tell);
  if (!run::compute(plan, plan.cells(), forecast, workers, keep, [] {})) return std::nullopt;
  if (outcome.cell.status != core::Status::ok) {
    const bool scarce =
        plan.count_inner({0, 0}) > 0 && std::ranges::min(class_sizes(plan)) < pipeline::rows_of_small_class;
    const std::string advice = fmt::format("\nIf the inner folds have too few rows for it, {}.", without_tuning);
    throw std::runtime_error(fmt::format("No model is written: {}: {}{}", core::name(outcome.cell.status),
                                         outcome.cell.reason, scarce ? advice : ""));
  }
  for (const std::string& notice : outcome.cell.notices) tell("  notice: " + notice);
  for (const std::string& skip : outcome.cell.skips) tell("  notice: " + skip);
  return outcome;
}

// Enough of them to measure a rate, however rare the class.
core::Rows sample_of_each_class(const core::Dataset& dataset, core::Rows rows) {
  constexpr std::size_t most = 10'000;
  core::Random(1).shuffle(rows);
  std::array<std::size_t, 2> seen{};
  std::erase_if(rows, [&](std::uint32_t row) { return ++seen[dataset.labels[row]] > most; });
  return rows;
}

void settle_threshold(const study::Plan& plan, const stats::Confusion& inner, pipeline::SavedModel& model) {
  const core::Dataset& dataset = plan.datasets.front();
  const core::Rows rows = sample_of_each_class(dataset, plan.partition({0, 0}).train);
  const core::Samples own = model.preparation.encode(dataset, rows);
  const std::vector<double> weights = study::weights_of(dataset, rows);
  host::allow_threads(core::usable_cores());
  const host::Description& method = *plan.pairing(0).classifier.method;
  const std::vector<double> scores = pipeline::load_model(model, method).score(own.x);
  model.threshold = tuning::carry_over(model.threshold, inner, {.scores = scores, .labels = own.y, .weights = weights},
                                       method.log_odds);
  if (std::ranges::max(scores) > model.threshold) return;
  throw core::Refusal(
      "{}: tuned for {}, the model would predict no row positive: its highest scores tie, or tell the classes apart "
      "too "
      "little. Choose another classifier or --tune-metric, or {}.",
      plan.study.data.front().source.name, model.tuned_for, without_tuning);
}

// Some classifiers weigh the classes by themselves, and do not declare it.
bool overstates_risk(const study::Plan& plan, const pipeline::SavedModel& model) {
  const core::Dataset& dataset = plan.datasets.front();
  constexpr std::size_t most = 500;
  core::Rows rows = plan.partition({0, 0}).train;
  const std::size_t classes = dataset.class_count();
  const std::vector<double> totals =
      stats::class_weights(study::labels_of(dataset, rows), study::weights_of(dataset, rows), classes);
  core::Random(1).shuffle(rows);
  rows.resize(std::min(rows.size(), most));
  const pipeline::LiveModel live = pipeline::load_model(model, *plan.pairing(0).classifier.method);
  const std::vector<double> risks = live.probabilities(live.score(model.preparation.encode(dataset, rows).x));
  for (std::size_t column = 0; column < core::score_width(classes); ++column) {
    const double rate = totals[classes == 2 ? 1 : column] / std::accumulate(totals.begin(), totals.end(), 0.0);
    const double mean =
        stats::weighted_mean(stats::class_column(column, risks, rows.size()), study::weights_of(dataset, rows));
    if (mean > 1.5 * rate + 0.05) return true;
  }
  return false;
}

// A model of two thirds of a small table has narrower scores than the final one, which would then overshoot a budget.
// Blocks in time gain nothing from being shorter, and with lists the folds must choose as they did in a study.
void refine_folds_for_budget(study::Plan& plan) {
  constexpr std::uint32_t fine_folds = 10;
  constexpr std::size_t most_rows = 20'000;
  const tuning::Goal& goal = plan.study.tuning;
  const core::Dataset& dataset = plan.datasets.front();
  const bool has_budget =
      budget(goal.budget.value_or(goal.metric)) != stats::Budget::none && !plan.pairing(0).recipe(0).threshold;
  const bool folds_given = goal.folds != tuning::Goal().folds ||
                           std::ranges::count(plan.study.request.flags, "tune-folds", &core::Named::name) > 0;
  if (!has_budget || folds_given || plan.pairing(0).settings() > 1) return;
  if (dataset.rows() > most_rows || !dataset.times.empty()) return;
  plan.inner_splits[0][0] = study::count_inner_splits(dataset, plan.partition({0, 0}), fine_folds);
}

}  // namespace

study::Plan plan_fit(study::Study study, const study::Tell& tell) {
  const study::Entry& classifier = study.grid.classifiers[study.methods.front().classifier];
  if (!classifier.method->saves)
    throw core::Refusal(
        "{}: a {} classifier cannot be saved, so there would be no model. Choose a built-in classifier.",
        classifier.place, classifier.method->name);
  apply_defaults(study);
  study::Plan plan = study::make_plan(std::move(study), study::Plan::Purpose::deploy, tell);

  const core::Dataset& dataset = plan.datasets.front();
  const std::vector<std::size_t> sizes = class_sizes(plan);
  if (sizes.size() == 2 && std::ranges::min(sizes) == 1)
    throw core::Refusal("{}: the class \"{}\" has only one row, too few to learn from. Add rows, or check its label.",
                        plan.study.data.front().place, dataset.classes[sizes[1] == 1 ? 1 : 0]);
  refine_folds_for_budget(plan);
  return plan;
}

std::string describe_decisions(const pipeline::SavedModel& model, const stats::ConfusionMatrix& counts,
                               std::string_view verb) {
  if (counts.classes == 2) return fmt::format("the threshold {} {}", verb, stats::describe(counts.by_class()[1]));
  return fmt::format("the model {} {}", verb, stats::describe(counts, model.spec.label.names()));
}

std::optional<pipeline::SavedModel> fit(const study::Plan& plan, unsigned workers, const study::Tell& tell) {
  std::optional<run::FinishedCell> outcome = train(plan, workers, tell);
  if (!outcome) return std::nullopt;

  const core::Dataset& dataset = plan.datasets.front();
  const core::Labels labels = study::labels_of(dataset, plan.partition({0, 0}).train);
  const study::Pairing pairing = plan.pairing(0);
  const core::Trial& trial = outcome->cell.trials.front();
  const pipeline::Recipe recipe = pairing.recipe(trial.setting);
  const tuning::Goal goal = plan.goal({0, 0});
  const bool two_classes = dataset.class_count() == 2;
  pipeline::SavedModel model{.written_by = std::string(core::version()),
                             .classifier = pairing.classifier.method->name,
                             .sampler = pairing.sampler.method ? pairing.sampler.method->name : "",
                             .parameters = core::describe(trial.choices),
                             .rows = labels.size(),
                             .positives = two_classes ? core::count_positives(labels) : 0,
                             .spec = plan.origins.front().spec,
                             .preparation = std::move(outcome->preparation),
                             .threshold = trial.threshold,
                             .offsets = trial.offsets,
                             .calibrator = trial.calibrator,
                             .shifted = shifts_scores(pairing, recipe),
                             .tuned_for = recipe.threshold ? "" : tuning::aim_of(goal),
                             .calibration = recipe.calibration,
                             .independent_rows = dataset.groups.empty() && dataset.times.empty(),
                             .decompositions = std::move(outcome->decompositions),
                             .states = std::move(outcome->states)};
  data::hash_many_levels(model.spec);
  if (!two_classes && pairing.classifier.method->updates) model.labels = labels;
  if (!model.calibrator && !model.shifted && pairing.classifier.method->log_odds)
    model.shifted = overstates_risk(plan, model);
  if (two_classes && !recipe.threshold) settle_threshold(plan, outcome->inner_counts.by_class()[1], model);
  host::allow_threads(core::usable_cores());
  model.baseline =
      measure_baseline(plan, pipeline::load_model(model, *pairing.classifier.method), outcome->inner_rows.rows());
  if (plan.count_inner({0, 0}) > 0) tell("On inner folds " + describe_decisions(model, outcome->inner_counts, "had"));
  return model;
}

}  // namespace skewbench::jobs
