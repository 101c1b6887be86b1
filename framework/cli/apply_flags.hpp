// What resample, fit, predict and update share.
#pragma once

#include "cli/command.hpp"
#include "core/files.hpp"
#include "study/plan.hpp"

namespace skewbench::cli {

// As study_flags, with each method given at most once.
std::vector<Flag> single_method_flags(std::vector<Flag> own, std::initializer_list<std::string_view> names);

// Refuses a study file, and a pattern that names several data sets.
study::Study read_single_study(const Arguments& arguments);

// Those that the plan read.
std::vector<std::filesystem::path> input_files(const study::Plan& plan);

// The data flags that still apply once a model has settled the columns, and `more` of them.
std::vector<Flag> reading_flags(std::initializer_list<std::string_view> more);

// The file of -o, which appears whole or not at all; or standard output, for "-".
class Output {
 public:
  // Refuses a place that cannot be written.
  explicit Output(const std::string& path) {
    if (path != "-") file_.emplace(path);
  }

  void write(std::string_view bytes) { file_ ? file_->write(bytes) : print(bytes); }
  void commit() {
    if (file_) file_->commit();
  }

 private:
  std::optional<core::AtomicFile> file_;
};

// A table, and the picture that --plot may ask for. Refuses one file for both, and any of the inputs.
struct TableAndPlot {
  TableAndPlot(const std::string& table_path, const std::optional<std::string>& plot_path,
               std::span<const std::filesystem::path> inputs);
  void commit();

  Output table;
  std::optional<Output> plot;
};

void tell_findings(const std::string& file, const core::Findings& findings);

}  // namespace skewbench::cli
