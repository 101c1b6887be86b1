#include "tuning/nested.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "stats/thresholds.hpp"
#include "tuning/winner.hpp"

namespace skewbench::tuning {
namespace {

constexpr std::string_view recall_aim = "recall ";

}  // namespace

std::string aim_of(const Goal& goal) {
  if (goal.recall) return std::string(recall_aim) + core::format_number(*goal.recall);
  const stats::Metric metric = goal.budget.value_or(goal.metric);
  const bool has_threshold = input(metric) == stats::Input::counts || metric.argument > 0;
  return name(has_threshold ? metric : stats::Metric::gmean);
}

std::optional<Goal> goal_of(std::string_view aim) {
  if (aim.starts_with(recall_aim)) return Goal{.recall = core::parse_number(aim.substr(recall_aim.size()))};
  if (const auto metric = stats::find_metric(aim)) return Goal{.metric = *metric};
  return std::nullopt;
}

double tuned_threshold(const Goal& goal, stats::Scores scores, stats::Labels labels) {
  if (goal.recall) return stats::threshold_for_recall(*goal.recall, scores, labels);
  return stats::best_threshold(goal.budget.value_or(goal.metric), scores, labels);
}

Search::Search(const Goal& goal, std::vector<Contender> candidates, std::uint32_t inner_splits)
    : goal_(goal),
      candidates_(std::move(candidates)),
      labels_(inner_splits),
      validations_(candidates_.size(), std::vector<Validation>(inner_splits)) {
  std::ranges::sort(candidates_, {}, &Contender::setting);
}

Search::Validation Search::validate(const Contender& candidate, std::vector<double> scores, std::size_t inner) const {
  if (candidate.learns()) return {std::move(scores)};
  const stats::Confusion counts = stats::confusion(scores, labels_[inner], *candidate.threshold);
  if (input(goal_.metric) == stats::Input::probabilities)
    scores = candidate.calibrator.value_or(core::Calibrator()).probabilities(scores);
  return {{}, stats::measure(goal_.metric, scores, labels_[inner], *candidate.threshold), counts};
}

void Search::add(std::uint32_t setting, std::uint32_t inner, std::vector<double> scores, double own_threshold,
                 const core::Labels& labels) {
  if (labels_[inner].empty()) labels_[inner] = labels;
  const auto index = std::ranges::lower_bound(candidates_, setting, {}, &Contender::setting) - candidates_.begin();
  Contender candidate = candidates_[index];
  if (candidate.leaves_it()) candidate.threshold = own_threshold;
  validations_[index][inner] = validate(candidate, std::move(scores), inner);
}

Search::Pooled Search::pool(const std::vector<Validation>& validations, std::optional<std::size_t> left_out) const {
  Pooled all;
  for (std::size_t inner = 0; inner < validations.size(); ++inner) {
    if (inner == left_out) continue;
    all.scores.insert(all.scores.end(), validations[inner].scores.begin(), validations[inner].scores.end());
    all.labels.insert(all.labels.end(), labels_[inner].begin(), labels_[inner].end());
  }
  return all;
}

// One rule for the pooled scores of all inner splits, each of which may hold only a few positives.
void Search::learn_rules(Contender& candidate, std::vector<Validation>& validations) const {
  const auto calibrate = [&](const Pooled& rows) {
    return stats::calibrate(candidate.calibration, rows.scores, rows.labels);
  };
  const Pooled all = pool(validations, std::nullopt);
  if (!candidate.threshold) candidate.threshold = tuned_threshold(goal_, all.scores, all.labels);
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
}

std::vector<Contender> Search::finalists() {
  std::vector<double> merits(candidates_.size());
  for (std::size_t index = 0; index < candidates_.size(); ++index) {
    Contender& candidate = candidates_[index];
    if (candidate.learns()) learn_rules(candidate, validations_[index]);
    for (const auto& [scores, quality, counts] : validations_[index]) {
      merits[index] += stats::direction(goal_.metric) * quality;
      const auto [tp, fp, tn, fn] = candidate.inner_counts;
      candidate.inner_counts = {tp + counts.tp, fp + counts.fp, tn + counts.tn, fn + counts.fn};
    }
  }
  return goal_.on_test ? candidates_ : std::vector{candidates_[winner(merits)]};
}

}  // namespace skewbench::tuning
