// A trained pipeline as one file. docs/models.md gives the layout, which every later version must go on reading.
#pragma once

#include <filesystem>
#include <string>

#include "core/calibrator.hpp"
#include "core/files.hpp"
#include "data/spec.hpp"
#include "host/method.hpp"
#include "host/registry.hpp"
#include "pipeline/baseline.hpp"
#include "pipeline/classes/bag.hpp"
#include "pipeline/preparation.hpp"
#include "stats/calibration.hpp"

namespace skewbench::pipeline {

struct SavedModel {
  std::string written_by;       // Skewbench's version
  std::string classifier;       // the method that loads the states
  std::string sampler;          // empty if there was none
  std::string parameters;       // those that were given or tuned, for people
  std::uint64_t rows = 0;       // learnt from, in the fit and every update
  std::uint64_t positives = 0;  // of two classes
  data::TableSpec spec;
  Preparation preparation;
  double threshold = 0;                          // decides between two classes
  std::vector<double> offsets{};                 // among more, added to their scores; empty where all are 0
  std::optional<core::Calibrator> calibrator{};  // where the model gives probabilities
  bool shifted = false;                          // resampling, weights or bags have moved its scores off log-odds

  // How the threshold and the calibrator were learnt, so that an update can learn them again.
  std::string tuned_for{};  // empty for a threshold that was given
  stats::Calibration calibration = stats::Calibration::none;
  bool independent_rows = false;  // they had no groups and no times

  Baseline baseline{};

  core::Labels labels{};  // of its rows in the order learnt, where it has more than two classes and can be updated

  std::vector<Decomposition> decompositions{};  // of each bag; none for two classes, where a bag is one whole part
  std::vector<std::string> states;              // what the classifier saved: for each bag, one for each of its parts

  std::size_t class_count() const { return decompositions.empty() ? 2 : decompositions.front().classes; }
};

std::string model_bytes(const SavedModel& model);

// By its first bytes.
bool is_model_file(const std::filesystem::path& path);

// Refuses a file that is foreign, cut, altered or newer.
SavedModel read_model(const std::filesystem::path& path);

// A saved model, ready to use in this process.
struct LiveModel {
  SavedModel saved;
  host::Description method;
  std::vector<Bag> bags;  // or the one fit

  // The mean over the bags: score_width() for each row.
  std::vector<double> score(const core::Matrix& rows) const;

  // From those scores. The probabilities are as many, and mean something only where the model has a calibrator.
  core::Labels predict(std::span<const double> scores) const;
  std::vector<double> probabilities(std::span<const double> scores) const;

  // What the classifier gives beside a score, as a mean over the bags. Parts against the rest give each one for each
  // class, as in "lower_CLASS". Pairs give none.
  std::vector<std::string> output_names() const;
  core::Matrix outputs(const core::Matrix& rows) const;
};

// Throws host::MethodError if the classifier rejects a state.
LiveModel load_model(SavedModel saved, const host::Description& method);

// Also refuses a model whose classifier is not installed, or rejects its state. Scores that are log-odds, and not
// shifted, get the calibrator that says so.
LiveModel open_model(const std::filesystem::path& path, const host::Registry& registry);

// Waits until no other process holds the model, and holds it while the result lives.
core::Descriptor lock_model(const std::filesystem::path& path);

}  // namespace skewbench::pipeline
