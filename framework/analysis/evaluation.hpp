// How a saved model does on later rows, as values. `report/evaluation` puts them into words.
#pragma once

#include "analysis/lists.hpp"
#include "analysis/probabilities.hpp"
#include "stats/significance.hpp"
#include "tuning/nested.hpp"

namespace skewbench::analysis {

// The rows that have a label.
struct LabelledRows {
  std::vector<double> scores;
  std::vector<double> chances;  // none where the model gives no probabilities
  core::Labels labels;
  std::vector<double> weights;          // none where all are 1
  std::vector<std::uint32_t> groups;    // none where the rows are independent
  std::vector<std::uint32_t> segments;  // none unless they are cut into some
  double threshold = 0;
  std::vector<double> offsets;

  stats::ScoredRows scored() const { return {scores, labels, threshold, chances, weights, offsets}; }
};

// A share of some rows, such as a recall.
struct Rate {
  double part = 0;
  double whole = 0;
  double squares = 0;  // of the weight of each row, or of each group

  double value() const { return whole > 0 ? part / whole : NAN; }

  // How many independent rows of equal weight would say as much, at least.
  double rows() const { return squares > 0 ? whole * whole / squares : 0; }

  // Wilson's, of so many standard errors.
  stats::Range interval(double errors = 1.96) const;
};

// One class against the rest.
struct ClassRates {
  Rate recall;
  Rate precision;
  Rate false_alarms;
  Rate share;
};

// Of the positives, or of each of more than two classes.
std::vector<ClassRates> class_rates(const LabelledRows& rows);

// NaN where the rows cannot give it, as rows of one class give no AUC.
struct Measured {
  double value = NAN;
  stats::Range interval{NAN, NAN};  // 95%
};

struct Segment {
  std::string name;
  std::size_t rows = 0;
  std::size_t positives = 0;  // of two classes
  std::vector<Measured> metrics{};
  std::vector<ClassRates> rates{};
};

// How well one class is ranked, and how true its probabilities are.
struct ClassCurves {
  std::size_t label = 1;
  std::vector<double> gains{};  // at each of gain_grid, the share of the class among that share of top-scored rows
  std::optional<Reliability> reliability{};
};
extern const std::vector<double> gain_grid;

struct Drift {
  std::string name;
  double psi = 0;
  double by_chance = 0;

  // By the custom of credit scoring.
  static constexpr double some = 0.1, large = 0.25;
  bool exceeds(double level) const { return psi > level && psi > by_chance; }
};

// All that is known of a model and a later table before any judging.
struct Observations {
  std::vector<std::string> classes;  // the model's, and then any that only these rows have
  std::size_t known_classes = 2;     // how many are the model's
  std::optional<tuning::Goal> aim;   // of its threshold or offsets
  std::optional<double> inner_auc;   // that it had in training
  std::size_t rows = 0;              // with or without a label
  Rate flagged;                      // among those, of two classes
  std::vector<Drift> columns;        // none where the model has no baseline
  std::optional<Drift> score;
  LabelledRows labelled;
  std::string segment_column;
  std::vector<std::string> segments;
};

// A reason to act, which chance does not explain. The gravest kind is first.
struct Concern {
  enum class Kind {
    at_chance,
    off_budget,
    worse,
    off_threshold,
    new_class,
    never_found,
    weak_segment,
    drift,
    miscalibrated
  };

  Kind kind;  // a broken promise is off_threshold where the model itself is sound
  Indices classes{};
  double found = 0;
  double expected = 0;  // by the budget, the inner folds, the other segments or the probabilities
  std::size_t segment = 0;
  bool of_precision = false;  // and otherwise of the segment's recall
};

// What a threshold was set to keep: a share of rows or of false alarms at most, or a recall at least.
struct Promise {
  enum class Kind { rows, false_alarms, recall };

  Kind kind;
  double share;
  Rate found;
  std::optional<double> threshold{};  // that would keep it on the labelled rows, if it is broken
};

struct Evaluation {
  Observations seen;
  std::vector<stats::Metric> metrics{};
  std::vector<Segment> segments{};  // the whole first; none without labels
  Measured auc{};                   // whatever the metrics are
  stats::ConfusionMatrix matrix{};
  std::vector<ClassCurves> curves{};  // of the positives or of each class, as far as they have rows
  std::optional<Promise> promise{};
  bool decisive = false;           // a class and the rest each have enough rows to judge the ranking by
  std::size_t small_segments = 0;  // with too few rows of the class to judge a recall by
  std::vector<Concern> concerns{};
};

// Whether the metric limits the rows or the false alarms of the whole table, as recall@5% does.
bool has_shared_budget(stats::Metric metric);

// Without metrics, it takes the usual ones and the model's own.
Evaluation evaluate(Observations seen, std::vector<stats::Metric> metrics);

// The last step of that.
void find_concerns(Evaluation& evaluation);

}  // namespace skewbench::analysis
