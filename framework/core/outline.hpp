// A study as its results describe it: the data sets, the methods and the protocol.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/finding.hpp"

namespace skewbench::core {

struct Named {
  std::string name;
  std::string value;
};

struct Protocol {
  enum class Scheme { folds, given_folds, draws, time_blocks, holdout };
  Scheme kind = Scheme::folds;
  std::uint32_t folds = 5;  // 1 for draws and for a holdout
  std::uint32_t repeats = 2;
  std::uint32_t train = 0;  // the sizes of a draw
  std::uint32_t tune = 0;
  std::uint32_t test = 0;
  bool grouped = false;

  void fields(auto& visit) { visit(kind, folds, repeats, train, tune, test, grouped); }
};

// How hard the positives are to find. With more than two classes, they are the rows of every class but the largest.
struct Difficulty {
  std::uint64_t examined = 0;  // the positives that the shares are of: all, or a sample; 0 where nothing was measured
  // The shares with 4-5, 2-3, 1 and 0 rows of their own class among their 5 nearest (Napierala and Stefanowski 2016).
  double safe = 0;
  double borderline = 0;
  double rare = 0;
  double outlier = 0;
  double overlap = 0;  // 1 / (1 + the largest Fisher ratio of a feature): near 0 if one feature parts the classes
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
  Findings findings;
  std::string target;                // the label's column
  std::string time;                  // the column that orders the rows, if one does
  std::string holdout;               // "split=test", or a file's name
  std::string source;                // the table that it is cut from; empty where only the catalogue may know
  std::vector<std::string> sat_out;  // the methods for which it has too many rows; they have no cells here
  Difficulty difficulty{};           // of the table as it was read
  std::string altered_of{};          // "glass", where this is "glass[noise=0.1]"; its counts are those of glass
  Named condition{};                 // and there, "noise" and "0.1"
  bool gaps_filled = false;          // the methods were not told which numbers were missing
  bool weighted = false;
  std::vector<std::string> classes{};  // empty for two classes, as is the next
  std::vector<std::uint64_t> class_rows{};

  const std::string& table() const { return altered_of.empty() ? name : altered_of; }
};

// A method's sampler or classifier, as the study writes it.
struct Part {
  std::string name;               // "weighted-svm"; "none" where there is no sampler
  std::string plugin;             // "svm"; empty where there is no sampler
  std::vector<Named> parameters;  // with weight and threshold; a list reads "1/10/100"
  std::string citation;
  std::vector<Named> defaults{};  // the parameters that it does not write
  std::string wraps{};            // the class that a bridge stands for: "sklearn.svm.SVC"
  bool resamples = false;         // a classifier that draws samples of its own, and so is no plain baseline
  bool log_odds = false;          // a classifier whose scores read as probabilities without a calibrator
  std::string varied_of{};        // "mine", where this is "mine[strength=0.5]"
  Named varied{};                 // and there, "strength" and "0.5"
  bool saves = true;              // a classifier that `fit` can write to a file
  Named also_varied{};            // "k" and "3", where this is "mine[strength=0.5,k=3]"
  std::string own_code{};         // a hash of the user's own files behind it, if there are any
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
  std::string control;              // the method, sampler or classifier that the report is about, if any
  double rope = 0.01;               // the difference that counts as none
  std::uint32_t tune_trials = 0;    // how many settings are tried at most; 0 for all
  std::string request;              // what it takes to run the study again
  std::vector<Named> names;         // what to call a method, sampler, classifier or data set in tables and figures
  std::string origin;               // stands for its result folder: a hash of the first study that was run there
};

}  // namespace skewbench::core
