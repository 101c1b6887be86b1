// A trained pipeline as one file. docs/models.md gives the layout, which every later version must go on reading.
#pragma once

#include <filesystem>
#include <string>

#include "core/calibrator.hpp"
#include "core/files.hpp"
#include "data/spec.hpp"
#include "host/method.hpp"
#include "host/registry.hpp"
#include "pipeline/preparation.hpp"
#include "stats/calibration.hpp"

namespace skewbench::pipeline {

struct SavedModel {
  std::string written_by;  // Skewbench's version
  std::string classifier;  // the method that loads the states
  std::string sampler;     // empty if there was none
  std::string parameters;  // those that were given or tuned, for people
  std::uint64_t rows = 0;  // learnt from, in the fit and every update
  std::uint64_t positives = 0;
  data::TableSpec spec;
  Preparation preparation;
  double threshold = 0;
  std::optional<core::Calibrator> calibrator{};  // where the model gives probabilities
  bool shifted = false;                          // resampling, weights or bags have moved its scores off log-odds

  // How the threshold and the calibrator were learnt, so that an update can learn them again.
  std::string tuned_for{};  // empty for a threshold that was given
  stats::Calibration calibration = stats::Calibration::none;
  bool independent_rows = false;  // they had no groups and no times

  std::vector<std::string> states;  // what the classifier saved: one for each bag, or the one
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
  std::vector<host::Model> bags;  // or the one model

  // The means over the bags.
  std::vector<double> score(const core::Matrix& rows) const;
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
