#include "jobs/evaluate/observer.hpp"

namespace skewbench::jobs {
namespace {

std::vector<stats::BinCounts> counts_in(const std::vector<stats::Bins>& all) {
  return analysis::mapped(all, [](const stats::Bins& bins) { return stats::BinCounts(bins); });
}

analysis::Drift drift_of(std::string name, const stats::BinCounts& counts) {
  return {std::move(name), counts.psi(), counts.psi_by_chance()};
}

// Gives each of the rows more values.
void pad_rows(std::vector<double>& values, std::size_t width, std::size_t more, double value) {
  std::vector<double> padded;
  for (auto row = values.begin(); row != values.end(); row += width) {
    padded.insert(padded.end(), row, row + width);
    padded.insert(padded.end(), more, value);
  }
  values = std::move(padded);
}

}  // namespace

Observer::Observer(const pipeline::LiveModel& live)
    : live_(live),
      columns_(counts_in(live.saved.baseline.features)),
      own_scores_(counts_in(live.saved.baseline.own_scores)),
      inner_scores_(counts_in(live.saved.baseline.inner_scores)) {}

void Observer::add(std::span<const double> values, const Row& row) {
  for (std::size_t j = 0; j < columns_.size(); ++j) columns_[j].add(values[j], row.weight);
  waiting_.push_back(row);
}

void Observer::score(const core::Matrix& block) {
  if (waiting_.empty()) return;
  const std::size_t width = core::score_width(live_.saved.class_count());
  const std::vector<double> scores = live_.score(block);
  analysis::LabelledRows& kept = seen_.labelled;
  for (std::size_t i = 0; i < waiting_.size(); ++i) {
    const auto& [label, weight, group, segment] = waiting_[i];
    const std::span<const double> own = std::span(scores).subspan(i * width, width);
    for (std::vector<stats::BinCounts>* counts : {&own_scores_, &inner_scores_})
      for (std::size_t k = 0; k < counts->size(); ++k) (*counts)[k].add(own[k], weight);
    seen_.flagged.whole += weight;
    seen_.flagged.squares += weight * weight;
    if (own[0] > live_.saved.threshold) seen_.flagged.part += weight;
    if (!label) continue;
    kept.scores.insert(kept.scores.end(), own.begin(), own.end());
    kept.labels.push_back(*label);
    kept.weights.push_back(weight);
    if (group) kept.groups.push_back(*group);
    if (segment) kept.segments.push_back(*segment);
  }
  seen_.rows += waiting_.size();
  waiting_.clear();
}

analysis::Observations Observer::finish(std::span<const std::string> new_classes) {
  const pipeline::SavedModel& saved = live_.saved;
  seen_.classes = saved.spec.label.names();
  seen_.known_classes = seen_.classes.size();
  seen_.aim = tuning::goal_of(saved.tuned_for);
  seen_.inner_auc = saved.baseline.inner_auc;
  for (std::size_t j = 0; j < columns_.size(); ++j)
    seen_.columns.push_back(drift_of(saved.spec.features[j].name, columns_[j]));
  // With more than two classes, that of the class whose score has moved most.
  for (const std::vector<stats::BinCounts>* counts : {&own_scores_, &inner_scores_}) {
    if (counts->empty()) continue;
    const analysis::Drift drift = drift_of("score", std::ranges::max(*counts, {}, &stats::BinCounts::psi));
    if (!seen_.score || drift.psi < seen_.score->psi) seen_.score = drift;
  }

  analysis::LabelledRows& kept = seen_.labelled;
  kept.threshold = saved.threshold;
  kept.offsets = saved.offsets;
  if (std::ranges::all_of(kept.weights, [](double weight) { return weight == 1; })) kept.weights.clear();
  if (saved.calibrator) kept.chances = live_.probabilities(kept.scores);
  if (!new_classes.empty()) {
    pad_rows(kept.scores, seen_.known_classes, new_classes.size(), std::numeric_limits<double>::lowest());
    pad_rows(kept.chances, seen_.known_classes, new_classes.size(), 0);
    seen_.classes.insert(seen_.classes.end(), new_classes.begin(), new_classes.end());
    kept.offsets.resize(seen_.classes.size());
  }
  return std::move(seen_);
}

}  // namespace skewbench::jobs
