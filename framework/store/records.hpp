// What a result store holds: the outline of the latest study, and the outcome of each cell.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/dataset.hpp"

namespace skewbench::store {

struct Named {
  std::string name;
  std::string value;
};

struct Protocol {
  enum class Kind { folds, given_folds, draws };
  Kind kind = Kind::folds;
  std::uint32_t folds = 5;  // 1 for draws
  std::uint32_t repeats = 2;
  std::uint32_t train = 0;  // the sizes of a draw
  std::uint32_t tune = 0;
  std::uint32_t test = 0;
  bool grouped = false;

  void fields(auto& visit) { visit(kind, folds, repeats, train, tune, test, grouped); }
};

struct DatasetInfo {
  // A missing set (one that could not be fetched) is a failure; one with no public copy is not. Neither has cells.
  enum class State { present, missing, not_public };
  std::string name;
  State state = State::present;
  std::string reason;  // why it is not present
  std::uint64_t rows = 0;
  std::uint64_t features = 0;
  std::uint64_t positives = 0;
  std::string positive;
  std::string hash;
  std::string credit;
  Protocol protocol;
  std::vector<std::string> notices;
  std::vector<std::string> fit_commands;  // for each method, the shell command that trains it on all rows, or ""
};

// A method's sampler or classifier, as the study writes it.
struct Part {
  std::string name;               // "weighted-svm"; "none" where there is no sampler
  std::string plugin;             // "svm"; empty where there is no sampler
  std::vector<Named> parameters;  // with weight and threshold; a list reads "1/10/100"
  std::string citation;
};

struct MethodInfo {
  std::string name;  // "smote+svm"
  Part sampler;
  Part classifier;
};

// One row of the file of published figures. Its method may be a sampler or classifier alone, with a fact as its metric.
struct Published {
  std::string dataset;
  std::string method;
  std::string metric;
  double mean = 0;
  std::optional<double> sd;
  std::string best_at;
};

struct Outline {
  std::string title;
  std::string text;  // the study file, or the study that the flags stand for
  std::uint64_t seed = 1;
  std::string scale;
  bool tune_on_test = false;  // the optimistic protocol
  std::uint32_t tune_folds = 3;
  std::string tune_metric;
  std::vector<std::string> metrics;
  std::vector<DatasetInfo> datasets;
  std::vector<MethodInfo> methods;
  std::vector<Published> published;
  std::vector<Named> provenance;    // versions, CPU, plugin hashes
  std::vector<std::string> inputs;  // absolute paths that no output may replace
};

// The test rows of one repeat and fold, the same for every method.
struct Split {
  std::uint32_t repeat = 0;  // from 0, as is the fold; files for people count both from 1
  std::uint32_t fold = 0;
  std::uint64_t train_rows = 0;
  std::vector<std::uint32_t> row_numbers;  // among the file's data rows, from 1
  core::Labels labels;
};

// A parameter that the study writes, at the value that a trial used.
struct Choice {
  std::string name;   // "rate"; "sampler.k" and "classifier.k" where both parts have the name
  std::string value;  // "300%"
  bool listed = false;
};

// A number that a plugin reports about a fit, such as sigma or nodes.
struct Fact {
  bool of_sampler = false;
  std::string name;
  double value = 0;

  void fields(auto& visit) { visit(of_sampler, name, value); }
};

// What one fit did, apart from its scores. The times leave out work shared with earlier fits of the same task.
struct Effort {
  std::uint64_t rows_asked = 0;  // how many rows the sampler's rate asked it to add
  std::uint64_t rows_added = 0;
  std::uint64_t rows_removed = 0;
  double resample_seconds = 0;
  double fit_seconds = 0;
  double score_seconds = 0;

  void fields(auto& visit) {
    visit(rows_asked, rows_added, rows_removed, resample_seconds, fit_seconds, score_seconds);
  }
};

// One setting, scored on a cell's test rows.
struct Trial {
  std::uint32_t setting = 0;  // its place among the method's settings, with the first-written parameter slowest
  std::vector<Choice> choices;
  double threshold = 0;
  std::vector<double> scores;  // in the order of Split::labels
  std::vector<Fact> facts;
  Effort effort;
};

enum class Status { ok, error, crash, timeout, missing };
std::string_view name(Status status);

// The outcome of one data set, method, repeat and fold.
struct Cell {
  Status status = Status::missing;
  std::string reason;
  std::vector<Trial> trials;  // the chosen setting; with tune_on_test, all of them in order; none unless ok
  std::vector<std::string> notices;
  double seconds = 0;  // all of the cell's work, tuning included
};

// "rate=300%,C=10".
std::string describe(const std::vector<Choice>& choices);

}  // namespace skewbench::store
