// Choosing a setting, its threshold or offsets, and its calibrator on inner splits, without a look at the test rows.
#pragma once

#include <optional>
#include <vector>

#include "core/dataset.hpp"
#include "stats/calibration.hpp"
#include "stats/metrics.hpp"

namespace skewbench::tuning {

struct Goal {
  bool on_test = false;  // every setting goes to the test rows, and on_test_rows.hpp chooses
  std::uint32_t folds = 3;
  stats::Metric metric = stats::Metric::gmean;
  std::optional<double> recall{};         // if set, a tuned threshold is the highest that keeps this recall
  std::uint32_t trials = 0;               // how many settings to try at most; 0 for all
  std::optional<stats::Metric> budget{};  // if set, a threshold is tuned on this in place of `metric`
};

// What a threshold is tuned for, as a model keeps it: "gmean", "precision@5%" or "recall 0.9".
std::string aim_of(const Goal& goal);

// None for words that aim_of() did not write.
std::optional<Goal> goal_of(std::string_view aim);

// Sets the threshold between two classes, or the offsets of more.
void tune_decision(const Goal& goal, const stats::ScoredRows& rows, double& threshold, std::vector<double>& offsets);

// For a model that has not learnt these classes, and must never predict them.
std::vector<double> without_favouring(const core::Labels& absent, std::vector<double> offsets);

// What scores are judged by.
struct Truth {
  core::Labels labels;
  std::vector<double> weights;  // empty where all are 1

  void fields(auto& visit) { visit(labels, weights); }
};

// The test rows of several inner splits.
struct Pooled {
  std::vector<double> scores;
  Truth truth;

  stats::ScoredRows rows() const { return {.scores = scores, .labels = truth.labels, .weights = truth.weights}; }
};

// A setting, with the rules that turn its scores into decisions and probabilities.
struct Contender {
  std::uint32_t setting = 0;
  std::optional<double> threshold = 0;  // none while it, or the offsets, are still to be tuned
  stats::Calibration calibration = stats::Calibration::none;
  bool log_odds = false;  // its scores are probabilities even without a calibrator
  std::vector<double> offsets{};
  std::optional<core::Calibrator> calibrator{};
  stats::ConfusionMatrix inner_counts{};  // of a finalist, over all inner splits
  Pooled inner_rows{};                    // from which its rules were learnt, if they were asked for

  bool learns() const { return !threshold || (calibration != stats::Calibration::none && !calibrator); }

  // Whether the study leaves the decision to the method, which may have a threshold of its own.
  bool leaves_it() const { return threshold == 0; }
};

// The outcome does not depend on the order in which validations arrive.
class Search {
 public:
  // With no inner splits there must be nothing to choose, unless that is left to the test rows.
  Search(const Goal& goal, std::vector<Contender> candidates, std::uint32_t inner_splits);

  void add(std::uint32_t setting, std::uint32_t inner, std::vector<double> scores, double own_threshold,
           const Truth& truth);

  // Once all are in: the candidates for the test rows, with their rules.
  std::vector<Contender> finalists(bool with_inner_rows = false);

 private:
  // One candidate on one inner split. While it has a rule to learn this is its scores, and after that their merit.
  struct Validation {
    std::vector<double> scores;
    double merit = 0;
    stats::ConfusionMatrix counts{};
  };

  Validation validate(const Contender& candidate, std::vector<double> scores, std::size_t inner) const;
  Pooled pool(const std::vector<Validation>& validations, std::optional<std::size_t> left_out) const;
  Pooled learn_rules(Contender& candidate, std::vector<Validation>& validations) const;

  Goal goal_;
  std::vector<Contender> candidates_;                 // by setting
  std::vector<Truth> truths_;                         // for each inner split
  std::vector<std::vector<Validation>> validations_;  // for each candidate and inner split
};

}  // namespace skewbench::tuning
