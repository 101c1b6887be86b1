// What `evaluate` and `fit --holdout` write and print.
#pragma once

#include <filesystem>

#include "analysis/evaluation.hpp"
#include "core/finding.hpp"
#include "render/document.hpp"

namespace skewbench::report {

// What to do, and then the main tables.
std::string evaluation_text(const analysis::Evaluation& evaluation, std::size_t terminal_width);

inline constexpr const char* evaluation_files[]{"metrics.csv", "drift.csv", "report.html"};

// Whether those in this folder are from an earlier evaluation.
bool holds_evaluation(const std::filesystem::path& folder);

// Without labels there is no metrics.csv, and an earlier one is removed.
void write_evaluation(const analysis::Evaluation& evaluation, const std::string& title, const core::Findings& findings,
                      const std::filesystem::path& folder);

// ---- The parts of the above

// What to do, and then the figures behind it and what was not checked.
render::Document evaluation_summary(const analysis::Evaluation& evaluation);

// Calibration and gains.
render::Document evaluation_curves(const analysis::Evaluation& evaluation);

// The columns, with the largest drift first.
std::vector<analysis::Drift> by_drift(const analysis::Observations& seen);

}  // namespace skewbench::report
