// From the cells of one method on one data set to its figures, under either protocol of tuning.
#include "analysis/measurements.hpp"
#include "core/error.hpp"
#include "core/random.hpp"
#include "core/text.hpp"
#include "stats/bootstrap.hpp"
#include "tuning/on_test_rows.hpp"

namespace skewbench::analysis {
namespace {

using core::Status;
using stats::Metric;
using Folds = std::span<std::vector<MeasuredTrial>>;

std::string setting_name(const std::vector<core::Choice>& choices) {
  std::vector<std::string> parts;
  for (const core::Choice& choice : choices)
    if (choice.listed)
      parts.push_back((choice.name == "rate" ? "r" : choice.name == "weight" ? "ρ" : choice.name) + '=' + choice.value);
  return core::join(parts, ", ");
}

// None unless a metric needs them, or they rank the rows of more than two classes.
std::vector<double> needed_probabilities(const Measurements& study, const MethodCells& given,
                                         const core::Trial& trial) {
  const core::DatasetInfo& dataset = study.dataset_info(given.dataset);
  const bool judged = study.reports(stats::Input::probabilities);
  if (!judged && class_count(dataset) == 2) return {};
  std::vector<double> all = probabilities(study.method_info(given.method), dataset, trial);
  if (judged && all.empty())
    throw core::Refusal(
        "{} needs probabilities, and the stored scores of {} are none. Leave it out with --methods, or run the study "
        "again with calibrate=sigmoid on its classifier.",
        stats::name(*std::ranges::find(study.metrics, stats::Input::probabilities, stats::input)),
        study.method_name(given.method));
  return all;
}

std::vector<SweepPoint> sweep(Folds folds) {
  const auto means = mapped(std::vector{Metric::fpr, Metric::tpr, Metric::gmean, Metric::f1}, [&](Metric metric) {
    return tuning::setting_means(folds, [&](const MeasuredTrial& one) { return stats::measure(metric, {one.counts}); });
  });
  return mapped(up_to(means[0].size()), [&](std::size_t i) {
    return SweepPoint{folds[0][i].trial.choices, {means[0][i], means[1][i]}, means[2][i], means[3][i]};
  });
}

void measure_sweep(const Measurements& study, Folds repeat, std::size_t metric) {
  const std::vector<stats::Rates> rates = mapped(sweep(repeat), &SweepPoint::rates);
  if (rates.empty()) return;
  const double value = stats::measure(study.metrics[metric], {.sweep = rates});
  for (std::vector<MeasuredTrial>& fold : repeat)
    for (MeasuredTrial& one : fold) one.values[metric] = value;
}

// Of each fold, the trial at the setting that is best over all of them.
std::vector<const MeasuredTrial*> best_trials(const Measurements& study, Folds folds, std::size_t metric) {
  const std::size_t setting = tuning::best_on_test_rows(
      folds, [&](const MeasuredTrial& one) { return stats::direction(study.metrics[metric]) * *one.values[metric]; });
  return mapped(folds, [&](const std::vector<MeasuredTrial>& fold) { return &fold[setting]; });
}

Estimate estimate(const Measurements& study, Folds all, const std::vector<Folds>& repeats, std::size_t metric) {
  std::vector<double> folds;
  const std::vector<double> means = mapped(repeats, [&](Folds repeat) {
    for (const MeasuredTrial* one : best_trials(study, repeat, metric)) folds.push_back(*one->values[metric]);
    return stats::mean(std::span(folds).last(repeat.size()));
  });
  Estimate result{stats::mean(folds),
                  stats::standard_deviation(folds),
                  std::ranges::min(means),
                  std::ranges::max(means),
                  folds,
                  ""};
  if (stats::input(study.metrics[metric]) == stats::Input::sweep) {
    const auto positives = tuning::setting_means(all, [](const auto& one) { return one.counts.tp + one.counts.fn; });
    const auto negatives = tuning::setting_means(all, [](const auto& one) { return one.counts.tn + one.counts.fp; });
    result.sd = stats::auc_standard_error(result.mean, positives[0], negatives[0]);
    result.folds.clear();
  } else if (study.outline.tune_on_test) {
    result.best_at = setting_name(best_trials(study, all, metric)[0]->trial.choices);
  }
  return result;
}

// When tuning on test rows, each metric may keep another setting.
void resample_holdout(const Measurements& study, MethodCells& given, std::vector<Estimate>& estimates) {
  constexpr std::uint64_t stream = 0xb007;
  std::map<const core::Trial*, std::vector<std::vector<double>>> values;
  for (std::size_t metric = 0; metric < estimates.size(); ++metric) {
    const core::Trial& trial = best_trials(study, given.trials, metric)[0]->trial;
    if (!values.contains(&trial)) {
      const std::vector<double> chances = needed_probabilities(study, given, trial);
      values[&trial] = stats::bootstrap(study.metrics, scored_rows(trial, given.splits[0], chances),
                                        core::derive_seed(study.outline.seed, {stream}), {given.splits[0].groups});
    }
    estimates[metric].resampled = std::move(values[&trial][metric]);
  }
}

// Rows that belong together are worth fewer independent ones, which on a holdout only drawing their groups shows.
double chance_p_of_groups(const Measurements& study, const MethodCells& given, const MeasuredTrial& kept) {
  const core::Split& split = given.splits[0];
  const std::vector<double> chances = needed_probabilities(study, given, kept.trial);
  const double spread = stats::standard_deviation(stats::bootstrap(
      {&Metric::auc, 1}, scored_rows(kept.trial, split, chances), study.outline.seed, {split.groups, true, 200})[0]);
  return spread > 0 ? stats::normal_tail(kept.auc - 0.5, spread * spread) : 0;
}

// Adds one cell's share to the means over all of them.
void add_cell(Outcome& result, const core::Cell& cell, const MeasuredTrial& kept) {
  const auto add = [&](double& mean, double value) { mean += value / result.cells; };
  for (std::size_t i = 0; i < result.roc.size(); ++i) add(result.roc[i], kept.roc[i]);
  for (std::size_t i = 0; i < result.precision.size(); ++i) add(result.precision[i], kept.precision[i]);
  add(result.rows_asked, kept.trial.cost.rows_asked);
  add(result.rows_added, kept.trial.cost.rows_added);
  add(result.rows_removed, kept.trial.cost.rows_removed);
  add(result.auc, kept.auc);
  add(result.seconds, cell.seconds);
  add(result.resample_seconds, kept.trial.cost.resample_seconds);
  add(result.fit_seconds, kept.trial.cost.fit_seconds);
  add(result.score_seconds, kept.trial.cost.score_seconds);
  result.counts += kept.counts;
  result.matrix += kept.matrix;
  result.skipped += cell.skips.empty() ? 0 : 1;

  // A sampler that is asked for no rows reports nothing, so its facts may come from another setting.
  std::vector<core::Fact> facts = kept.trial.facts;
  for (const core::Trial& trial : cell.trials)
    if (std::ranges::none_of(facts, &core::Fact::of_sampler))
      std::ranges::copy_if(trial.facts, std::back_inserter(facts), &core::Fact::of_sampler);
  for (const core::Fact& fact : facts) {
    auto known = std::ranges::find_if(result.facts, [&](const FactValues& values) {
      return values.of_sampler == fact.of_sampler && values.name == fact.name;
    });
    if (known == result.facts.end()) known = result.facts.insert(known, {fact.of_sampler, fact.name, {}});
    known->folds.push_back(fact.value);
  }
}

// Of the test rows of all splits together. None unless each has probabilities.
std::optional<Reliability> pooled_reliability(const Measurements& study, const MethodCells& given,
                                              const std::vector<const MeasuredTrial*>& kept) {
  const core::DatasetInfo& dataset = study.dataset_info(given.dataset);
  std::vector<double> chances;
  core::Split all;
  for (std::size_t cell = 0; cell < kept.size(); ++cell) {
    const std::vector<double> own = probabilities(study.method_info(given.method), dataset, kept[cell]->trial);
    if (own.empty()) return std::nullopt;
    std::ranges::copy(own, std::back_inserter(chances));
    std::ranges::copy(given.splits[cell].labels, std::back_inserter(all.labels));
    std::ranges::copy(given.splits[cell].weights, std::back_inserter(all.weights));
  }
  return reliability(chances, all.labels, all.weights);
}

}  // namespace

Outcome measure(const Measurements& study, MethodCells& given) {
  Outcome result;
  result.cells = given.cells.size();
  given.trials.resize(result.cells);
  std::vector<Folds> repeats;
  for (std::size_t i = 0; i < result.cells; ++i) {
    const core::Cell& cell = given.cells[i];
    if (i == 0 || given.splits[i].repeat != given.splits[i - 1].repeat) repeats.emplace_back(&given.trials[i], 0);
    repeats.back() = {repeats.back().data(), repeats.back().size() + 1};
    if (cell.status == Status::ok) {
      ++result.succeeded;
      given.trials[i] = mapped(cell.trials, [&](const auto& one) {
        const std::vector<double> chances = needed_probabilities(study, given, one);
        return measure_trial(study.metrics, one, scored_rows(one, given.splits[i], chances));
      });
    } else {
      ++result.failures[cell.status];
    }
  }
  for (std::size_t metric = 0; metric < study.metrics.size(); ++metric) {
    if (stats::input(study.metrics[metric]) == stats::Input::sweep)
      for (const Folds repeat : repeats) measure_sweep(study, repeat, metric);
    if (result.complete()) result.estimates.push_back(estimate(study, given.trials, repeats, metric));
  }
  if (!result.complete()) return result;

  result.roc.resize(fp_rate_grid.size());
  result.precision.resize(recall_grid.size());
  std::vector<const MeasuredTrial*> kept;
  for (const Folds repeat : repeats)
    std::ranges::copy(best_trials(study, repeat, study.lead), std::back_inserter(kept));
  const core::DatasetInfo& dataset = study.dataset_info(given.dataset);
  for (std::size_t cell = 0; cell < kept.size(); ++cell) {
    add_cell(result, given.cells[cell], *kept[cell]);
    if (class_count(dataset) > 2) add_split(result.classes, dataset, given.splits[cell], kept[cell]->matrix);
  }
  const std::size_t tried_on_test_rows = given.trials[0].size();
  const double p_of_groups = given.splits[0].groups.empty() ? 0 : chance_p_of_groups(study, given, *kept[0]);
  result.chance_p = std::min(1.0, tried_on_test_rows * std::max(chance_p(dataset, kept), p_of_groups));
  if (study.looks_at_probabilities) result.reliability = pooled_reliability(study, given, kept);
  if (study.held_out(given.dataset)) resample_holdout(study, given, result.estimates);
  if (study.outline.tune_on_test && class_count(dataset) == 2) result.sweep = sweep(given.trials);
  return result;
}

}  // namespace skewbench::analysis
