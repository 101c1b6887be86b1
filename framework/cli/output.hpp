// The one rule for what a command writes. It never replaces an input. Without --force it replaces only what the same
// command wrote. It gives no file the name of another format. And nothing is more open to others than an input is.
#pragma once

#include "cli/command.hpp"
#include "core/files.hpp"
#include "core/outline.hpp"

namespace skewbench::cli {

using Paths = std::vector<std::filesystem::path>;

inline Paths inputs_of(const core::Outline& outline) { return {outline.inputs.begin(), outline.inputs.end()}; }

// Every command that has -o takes it.
inline const Flag force_flag{"force", "", "Replace a file that this command did not write"};

// The right to write at a file's or folder's place. From now on, whatever the process creates is as private as the
// inputs.
class Claim {
 public:
  Claim(const Arguments& arguments, std::filesystem::path place, Paths inputs);

  // Makes the outputs as private as this file too.
  void derive_from(const std::filesystem::path& file);

  // Refuses a file that may not be replaced, and makes any other as private as its successor must be.
  void replace(const std::filesystem::path& file, bool ours) const;

 private:
  std::filesystem::path place_;
  Paths inputs_;
  bool force_;
  std::filesystem::perms closed_ = std::filesystem::perms::none;
};

// For the store and the report.
Claim claim_results(const Arguments& arguments, const std::filesystem::path& folder, const Paths& inputs);

enum class Product { model, summary, timings, scores, predictions, importances, rows, plot, bundle, onnx };
bool is_product(const std::filesystem::path& file, Product product);

// For a file that another floor writes.
void claim_file(const Arguments& arguments, const std::filesystem::path& file, Product product, const Paths& inputs);

// A file that appears whole or not at all; or standard output, for "-".
class Output {
 public:
  // Also refuses a place that cannot be written, so make it before the work.
  Output(const Arguments& arguments, std::string path, Product product, const Paths& inputs);

  void write(std::string_view bytes) { file_ ? file_->write(bytes) : print(bytes); }
  void commit();

 private:
  std::string path_;
  Product product_;
  std::optional<core::AtomicFile> file_;
};

// The table of -o, and the picture that --plot may ask for.
struct TableAndPlot {
  TableAndPlot(const Arguments& arguments, Product product, const Paths& inputs);
  void commit();

  Output table;
  std::optional<Output> plot;
};

}  // namespace skewbench::cli
