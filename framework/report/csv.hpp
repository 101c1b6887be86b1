// The files that programs read, whose numbers read back exactly.
#pragma once

#include "analysis/levels.hpp"

namespace skewbench::report {

std::string summary_csv(const analysis::Measurements& study);
std::string tests_csv(const analysis::Levels& levels);

// folds.csv grows with the cells, so it is written as they pass.
std::string folds_heading(const core::Outline& outline);
std::string folds_lines(const core::Outline& outline, const analysis::MethodCells& given);

}  // namespace skewbench::report
