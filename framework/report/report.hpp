// From a store to the files and text that people read.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "store/results.hpp"

namespace skewbench::report {

struct Printout {
  std::string text;                  // for the terminal: the tables, then the verdict
  std::vector<std::string> notices;  // the plugins' notices and the cells' failures, each said once with its count
  bool complete = true;              // false if a cell failed or is missing, or a public data set is
};

// Where the whole of the results is, for the commands that a report suggests.
struct ResultFolder {
  std::string path = ".";
  std::size_t datasets = 1;
};

struct ReportOptions {
  std::size_t terminal_width = 120;
  bool pdf = false;  // also convert each figure with rsvg-convert
  ResultFolder results{};
};

// Writes every table and figure into `folder`, each atomically.
Printout write_report(const store::Results& results, const std::filesystem::path& folder, const ReportOptions& options);

// Writes each test row's score as CSV.
void write_scores(const store::Results& results, const std::filesystem::path& file);

// Whether write_report may write or remove this file, given relative to the folder.
bool is_report_file(const std::filesystem::path& relative);

}  // namespace skewbench::report
