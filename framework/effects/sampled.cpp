// A walk turns a row of the background into the row in question, one feature at a time, and credits each with the
// change in score. So every walk adds up exactly. A trial is a walk in a random order and another in the reverse one,
// which together are exact for features that interact in pairs.
#include "effects/sampled.hpp"

#include <cmath>

#include "core/random.hpp"

namespace skewbench::effects {
namespace {

constexpr std::size_t trials = 32;

class Walks {
 public:
  explicit Walks(const pipeline::LiveModel& live)
      : live_(live), starts_(background(live.saved, trials)), columns_(live.saved.preparation.columns_of_features()) {
    waiting_.columns = starts_.columns;
    std::vector<std::size_t> order(columns_.size());
    std::iota(order.begin(), order.end(), 0);
    core::Random random(1);
    for (std::size_t trial = 0; trial < trials; ++trial) {
      random.shuffle(order);
      orders_.push_back(order);
      orders_.emplace_back(order.rbegin(), order.rend());
    }
  }

  // A row for each trial: its effects, and last the score at its start.
  core::Matrix estimates(std::span<const double> row, std::size_t score) {
    found_ = core::Matrix(trials, columns_.size() + 1);
    score_ = score;
    for (std::size_t walk = 0; walk < orders_.size(); ++walk) {
      const std::size_t trial = walk / 2;
      std::vector<double> present(starts_.row(trial).begin(), starts_.row(trial).end());
      add_step(present, {trial, columns_.size()});
      for (const std::size_t feature : orders_[walk]) {
        bool changed = false;
        for (const std::size_t j : columns_[feature]) changed |= std::exchange(present[j], row[j]) != row[j];
        if (changed) add_step(present, {trial, feature});
      }
    }
    score_steps();
    return std::move(found_);
  }

 private:
  struct Step {
    std::size_t trial = 0;
    std::size_t feature = 0;  // past the last at a walk's start
  };

  void add_step(const std::vector<double>& row, Step step) {
    constexpr std::size_t most_values = std::size_t{1} << 20;
    waiting_.values.insert(waiting_.values.end(), row.begin(), row.end());
    steps_.push_back(step);
    if (waiting_.values.size() > most_values) score_steps();
  }

  void score_steps() {
    waiting_.rows = steps_.size();
    const std::vector<double> scores = live_.score(waiting_);
    const std::size_t width = core::score_width(live_.saved.class_count());
    for (std::size_t i = 0; i < steps_.size(); ++i) {
      const auto [trial, feature] = steps_[i];
      const double score = scores[i * width + score_];
      found_.row(trial)[feature] += (feature == columns_.size() ? score : score - last_score_) / 2;
      last_score_ = score;
    }
    waiting_.values.clear();
    steps_.clear();
  }

  const pipeline::LiveModel& live_;
  core::Matrix starts_;
  std::vector<std::vector<std::size_t>> columns_;  // of each feature
  std::vector<std::vector<std::size_t>> orders_;

  // Of the present row.
  std::size_t score_ = 0;
  core::Matrix waiting_;
  std::vector<Step> steps_;
  double last_score_ = 0;
  core::Matrix found_;
};

}  // namespace

Effects sampled_effects(const pipeline::LiveModel& live, const core::Matrix& rows, const core::Labels& scores) {
  const std::size_t features = live.saved.spec.features.size();
  Effects effects{std::vector<double>(rows.rows), core::Matrix(rows.rows, features), std::vector<double>(rows.rows)};
  Walks walks(live);
  for (std::size_t i = 0; i < rows.rows; ++i) {
    const core::Matrix found = walks.estimates(rows.row(i), scores[i]);
    for (std::size_t trial = 0; trial < trials; ++trial) effects.base[i] += found.row(trial)[features] / trials;
    for (std::size_t k = 0; k < features; ++k) {
      double& mean = effects.by_feature.row(i)[k];
      double squares = 0;
      for (std::size_t trial = 0; trial < trials; ++trial) mean += found.row(trial)[k] / trials;
      for (std::size_t trial = 0; trial < trials; ++trial) squares += std::pow(found.row(trial)[k] - mean, 2);
      effects.errors[i] = std::max(effects.errors[i], std::sqrt(squares / (trials - 1) / trials));
    }
  }
  return effects;
}

}  // namespace skewbench::effects
