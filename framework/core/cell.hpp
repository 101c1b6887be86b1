// The outcome of one data set, method, repeat and fold.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/calibrator.hpp"
#include "core/dataset.hpp"

namespace skewbench::core {

// The test rows of one repeat and fold, the same for every method.
struct Split {
  std::uint32_t repeat = 0;  // from 0, as is the fold; files for people count both from 1
  std::uint32_t fold = 0;
  std::uint64_t train_rows = 0;
  std::vector<std::uint32_t> row_numbers;  // among the file's data rows, from 1
  Labels labels;
  std::vector<double> weights{};        // empty where all are 1
  std::vector<std::uint32_t> groups{};  // of a holdout whose rows have them, for its bootstrap; otherwise empty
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

// What one fit did, apart from its scores. The times leave out what a method kept from the cell's earlier fits.
struct FitCost {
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
  std::vector<double> scores;  // score_width() for each row, in the order of Split::labels
  std::vector<Fact> facts;
  FitCost cost;
  std::optional<Calibrator> calibrator{};  // where the method has `calibrate`
  std::vector<double> offsets{};  // with more than two classes, added to each one's score; empty where all are 0
};

// A file of the user's that a method read as it ran, which the cache key cannot know.
struct FileRead {
  std::string path;  // a relative one starts at the study's folder
  std::string sha256;

  bool operator==(const FileRead&) const = default;
  void fields(auto& visit) { visit(path, sha256); }
};

enum class Status { ok, error, crash, timeout, missing };
std::string_view name(Status status);

struct Cell {
  Status status = Status::missing;
  std::string reason;
  std::vector<Trial> trials;  // the chosen setting; with tune_on_test, all of them in order; none unless ok
  std::vector<std::string> notices;
  double seconds = 0;                // all of the cell's work, tuning included, as if it shared none with other cells
  std::vector<std::string> skips{};  // a message for each error of a sampler that was passed over, in any fit
  std::vector<FileRead> reads{};
};

// "rate=300%,C=10".
std::string describe(const std::vector<Choice>& choices);

}  // namespace skewbench::core
