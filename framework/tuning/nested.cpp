#include "tuning/nested.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "stats/thresholds.hpp"
#include "tuning/winner.hpp"

namespace skewbench::tuning {
namespace {

constexpr std::string_view recall_aim = "recall ";

// Among many classes, one that no setting finds would give them all a G-mean of 0. Then the others should decide.
stats::Metric metric_to_choose_by(stats::Metric metric, std::size_t classes) {
  constexpr double in_place_of_zero = 0.001;
  if (classes > 2 && metric == stats::Metric::gmean) metric.argument = in_place_of_zero;
  return metric;
}

}  // namespace

std::string aim_of(const Goal& goal) {
  if (goal.recall) return std::string(recall_aim) + core::format_number(*goal.recall);
  stats::Metric metric = goal.budget.value_or(goal.metric);
  // A share that was a number of rows has more digits than people want.
  if (metric.percent) metric.argument = core::parse_number(fmt::format("{:.4g}", metric.argument)).value();
  const bool has_threshold = input(metric) == stats::Input::counts || budget(metric) != stats::Budget::none;
  return name(has_threshold ? metric : stats::Metric::gmean);
}

std::optional<Goal> goal_of(std::string_view aim) {
  if (aim.starts_with(recall_aim)) return Goal{.recall = core::parse_number(aim.substr(recall_aim.size()))};
  if (const auto metric = stats::find_metric(aim)) return Goal{.metric = *metric};
  return std::nullopt;
}

void tune_decision(const Goal& goal, const stats::ScoredRows& rows, double& threshold, std::vector<double>& offsets) {
  const stats::Metric metric = goal.budget.value_or(goal.metric);
  if (rows.classes() == 2) {
    threshold = goal.recall ? stats::threshold_for_recall(*goal.recall, rows.scores, rows.labels, rows.weights)
                            : stats::best_threshold(metric, rows.scores, rows.labels, rows.weights);
    return;
  }
  offsets = stats::best_offsets(metric, rows.scores, rows.labels, rows.weights);

  // A class without rows here is rare, so it goes with the rarest that has some.
  const std::vector<double> sizes = stats::class_weights(rows.labels, rows.weights, offsets.size());
  const auto rarest = std::ranges::min_element(sizes, {}, [](double size) { return size > 0 ? size : HUGE_VAL; });
  for (std::size_t label = 0; label < sizes.size(); ++label)
    if (sizes[label] == 0) offsets[label] = offsets[rarest - sizes.begin()];
}

std::vector<double> without_favouring(const core::Labels& absent, std::vector<double> offsets) {
  if (offsets.empty()) return offsets;
  for (const std::uint8_t label : absent) offsets[label] = std::ranges::min(offsets);
  return offsets;
}

Search::Search(const Goal& goal, std::vector<Contender> candidates, std::uint32_t inner_splits)
    : goal_(goal),
      candidates_(std::move(candidates)),
      truths_(inner_splits),
      validations_(candidates_.size(), std::vector<Validation>(inner_splits)) {
  std::ranges::sort(candidates_, {}, &Contender::setting);
}

Search::Validation Search::validate(const Contender& candidate, std::vector<double> scores, std::size_t inner) const {
  if (candidate.learns()) return {std::move(scores)};
  const auto& [labels, weights] = truths_[inner];
  stats::ScoredRows rows{scores, labels, *candidate.threshold, {}, weights, candidate.offsets};
  const bool ranks_by_probability = rows.classes() > 2 && input(goal_.metric) == stats::Input::ranking &&
                                    (candidate.calibrator || candidate.log_odds);
  std::vector<double> probabilities;
  if (ranks_by_probability || input(goal_.metric) == stats::Input::probabilities)
    rows.probabilities = probabilities =
        candidate.calibrator.value_or(core::Calibrator()).probabilities(scores, rows.classes());

  const stats::Metric metric = metric_to_choose_by(goal_.metric, rows.classes());
  return {{}, direction(metric) * measure_rows(metric, rows), confusion_matrix(rows)};
}

void Search::add(std::uint32_t setting, std::uint32_t inner, std::vector<double> scores, double own_threshold,
                 const Truth& truth) {
  if (truths_[inner].labels.empty()) truths_[inner] = truth;
  const auto index = std::ranges::lower_bound(candidates_, setting, {}, &Contender::setting) - candidates_.begin();
  Contender candidate = candidates_[index];
  if (candidate.leaves_it()) candidate.threshold = own_threshold;
  validations_[index][inner] = validate(candidate, std::move(scores), inner);
}

Pooled Search::pool(const std::vector<Validation>& validations, std::optional<std::size_t> left_out) const {
  const auto append = [](auto& all, const auto& more) { all.insert(all.end(), more.begin(), more.end()); };
  Pooled all;
  for (std::size_t inner = 0; inner < validations.size(); ++inner) {
    if (inner == left_out) continue;
    append(all.scores, validations[inner].scores);
    append(all.truth.labels, truths_[inner].labels);
    append(all.truth.weights, truths_[inner].weights);
  }
  return all;
}

// One rule for the pooled scores of all inner splits, each of which may hold only a few positives.
Pooled Search::learn_rules(Contender& candidate, std::vector<Validation>& validations) const {
  const auto calibrate = [&](const Pooled& rows) {
    return stats::calibrate(candidate.calibration, rows.scores, rows.truth.labels, rows.truth.weights);
  };
  Pooled all = pool(validations, std::nullopt);
  if (!candidate.threshold) tune_decision(goal_, all.rows(), candidate.threshold.emplace(), candidate.offsets);
  candidate.calibrator = calibrate(all);

  // On the rows that it was learnt from, the most flexible map would always win.
  const bool judges_map =
      input(goal_.metric) == stats::Input::probabilities && candidates_.size() > 1 && validations.size() > 1;
  std::vector<Validation> judged;
  Contender tried = candidate;
  for (std::size_t inner = 0; inner < validations.size(); ++inner) {
    if (judges_map) tried.calibrator = calibrate(pool(validations, inner));
    judged.push_back(validate(tried, validations[inner].scores, inner));
  }
  validations = std::move(judged);
  return all;
}

std::vector<Contender> Search::finalists(bool with_inner_rows) {
  std::vector<double> merits(candidates_.size());
  for (std::size_t index = 0; index < candidates_.size(); ++index) {
    Contender& candidate = candidates_[index];
    if (candidate.learns()) candidate.inner_rows = learn_rules(candidate, validations_[index]);
    if (!with_inner_rows) candidate.inner_rows = {};
    for (const auto& [scores, merit, counts] : validations_[index]) {
      merits[index] += merit;
      candidate.inner_counts += counts;
    }
  }
  return goal_.on_test ? candidates_ : std::vector{candidates_[winner(merits)]};
}

}  // namespace skewbench::tuning
