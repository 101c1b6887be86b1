// The files that programs read, whose numbers read back exactly.
#pragma once

#include "analysis/levels.hpp"

namespace skewbench::report {

std::string summary_csv(const analysis::Measurements& study);
std::string tests_csv(const analysis::Levels& levels);

// For the data sets of more than two classes.
constexpr std::string_view classes_heading = "dataset,method,class,rows,recall,precision\n";
std::string classes_csv(const analysis::Measurements& study);

// The data set, method, repeat and fold of one of the cells.
std::string cell_fields(const core::Outline& outline, const analysis::MethodCells& given, std::size_t i);

// folds.csv grows with the cells, so it is written as they pass.
std::string folds_heading(const core::Outline& outline);
std::string folds_lines(const core::Outline& outline, const analysis::MethodCells& given);

}  // namespace skewbench::report
