// All that a report needs of the scores, from one pass over the store.
#pragma once

#include <map>

#include "analysis/classes.hpp"
#include "analysis/lists.hpp"
#include "analysis/names.hpp"
#include "analysis/probabilities.hpp"
#include "analysis/trial.hpp"
#include "stats/averages.hpp"
#include "stats/metrics.hpp"
#include "store/results.hpp"

namespace skewbench::analysis {

// In the outline, the value of a parameter on which the data entries differ.
constexpr std::string_view per_dataset = "per data set";

// As the study writes it, or `otherwise`.
std::string parameter(const core::Part& part, std::string_view name, const std::string& otherwise);

// One metric of one method on one data set.
struct Estimate {
  double mean = 0;
  double sd = 0;
  double lowest = 0;  // of the repeats' means
  double highest = 0;
  std::vector<double> folds;        // one for each split; none for sweep_auc, which has no value on a single fold
  std::string best_at;              // when tuning on test rows, the setting with the best mean: "r=300%"
  std::vector<double> resampled{};  // for a holdout, its value on each bootstrap resample of the test rows
};

struct FactValues {
  bool of_sampler = false;
  std::string name;
  std::vector<double> folds;  // one for each cell that reports it
};

// The means over all folds at one setting, when tuning on test rows.
struct SweepPoint {
  std::vector<core::Choice> choices;
  stats::Rates rates;
  double gmean = 0;
  double f1 = 0;
};

// One method on one data set. Unless every cell succeeded, it has only its counts: a mean over the cells that happened
// to succeed would flatter the method.
struct Outcome {
  std::size_t cells = 0;
  std::size_t succeeded = 0;
  std::map<core::Status, std::size_t> failures;  // how many of the other cells have each status
  std::size_t skipped = 0;                       // cells in which a sampler raised, and was passed over

  std::vector<Estimate> estimates;  // in the order of Measurements::metrics
  double auc = 0;                   // whatever the metrics are
  double chance_p = 1;              // of ranking the positives this well by chance, overall or at the top
  std::vector<FactValues> facts;
  std::vector<SweepPoint> sweep;
  std::vector<double> roc;                 // the mean TP rate at each of fp_rate_grid
  std::vector<double> precision;           // the mean precision at each of recall_grid
  stats::Confusion counts;                 // summed over the cells, for two classes
  stats::ConfusionMatrix matrix;           // and for more
  std::vector<ClassOutcome> classes;       // none for two
  std::optional<Reliability> reliability;  // where the method has probabilities, and the study looks at them
  double rows_asked = 0;                   // from here on, means over the cells
  double rows_added = 0;
  double rows_removed = 0;
  double seconds = 0;  // with tuning, unlike the stages below
  double resample_seconds = 0;
  double fit_seconds = 0;
  double score_seconds = 0;

  bool complete() const { return cells > 0 && succeeded == cells; }
};

// A plugin's notice or a cell's failure, with every place where it came up. Failures that differ only in their
// numbers, traceback or setting are one, and have the text of the first.
struct Remark {
  core::Status status = core::Status::ok;  // ok for a notice
  std::string text;
  std::size_t cells = 0;
  Indices datasets{};
  Indices methods{};
};

struct Measurements {
  const core::Outline& outline;

  // The study's, and after them G-mean if each of those rewards calling every row one class.
  std::vector<stats::Metric> metrics{};
  std::size_t lead = 0;                 // the metric of the verdict
  bool looks_at_probabilities = false;  // it uses them, or has one data set and so is about a decision

  std::vector<std::vector<Outcome>> outcomes{};  // by data set, then method
  std::vector<double> test_share{};              // for each data set, test rows per training row
  Indices source{};                              // for each data set; equal for those cut from one table
  std::vector<std::string> tuned{};              // the parameters that had a list
  bool tuned_threshold = false;
  std::vector<Remark> remarks{};

  Indices datasets() const { return up_to(outline.datasets.size()); }
  Indices methods() const { return up_to(outline.methods.size()); }
  const core::DatasetInfo& dataset_info(std::size_t dataset) const { return outline.datasets[dataset]; }
  const core::MethodInfo& method_info(std::size_t method) const { return outline.methods[method]; }
  bool held_out(std::size_t set) const { return dataset_info(set).protocol.kind == core::Protocol::Scheme::holdout; }
  bool reports(stats::Input input) const { return std::ranges::count(metrics, input, stats::input) > 0; }
  stats::Metric tuning_metric() const { return stats::find_metric(outline.tune_metric).value_or(stats::Metric::gmean); }
  bool sat_out(std::size_t set, std::size_t method) const {
    return contains(dataset_info(set).sat_out, method_info(method).name);
  }
  bool sits_out(std::size_t method) const {
    return std::ranges::any_of(datasets(), [&](std::size_t dataset) { return sat_out(dataset, method); });
  }
  bool has_more_classes() const {
    return std::ranges::any_of(outline.datasets, [](const core::DatasetInfo& set) { return class_count(set) > 2; });
  }
  Indices present() const;
  std::vector<Indices> by_source(const Indices& sets) const;
  Indices complete_on(std::size_t dataset) const;

  // As people are shown them.
  std::string method_name(std::size_t method) const { return shown_name(outline, method_info(method)); }
  std::string dataset_name(std::size_t set) const { return shown_name(outline, dataset_info(set).table()); }

  const Estimate& estimate(std::size_t dataset, std::size_t method, std::size_t metric) const {
    return outcomes[dataset][method].estimates[metric];
  }

  // A fact of the first method that reports it on the data set, given the name of the method or of the part. Or null.
  const FactValues* find_fact(std::size_t dataset, const std::string& owner, const std::string& name) const;
};

// The cells of one method on one data set, one for each split. Unless the study tunes on test rows, each has one trial.
struct MethodCells {
  std::size_t dataset;
  std::size_t method;
  const std::vector<core::Split>& splits;
  std::vector<core::Cell> cells;
  std::vector<std::vector<MeasuredTrial>> trials{};  // by cell, then setting
};

// In the order of the outline. A cell that does not match its split counts as failed.
using VisitCells = std::function<void(MethodCells&)>;
void read_cells(const store::Results& results, const VisitCells& visit);

// Fills in the trials. Of the study it reads only the outline and the metrics.
Outcome measure(const Measurements& study, MethodCells& given);

Measurements measure(const store::Results& results, const VisitCells& visit);

}  // namespace skewbench::analysis
