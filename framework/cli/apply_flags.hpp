// What resample, fit, predict and update share.
#pragma once

#include "cli/output.hpp"
#include "study/plan.hpp"

namespace skewbench::cli {

// As study_flags, with each method given at most once.
std::vector<Flag> single_method_flags(std::vector<Flag> own, std::initializer_list<std::string_view> names);

// Refuses a study file, and a pattern that names several data sets.
study::Study read_single_study(const Arguments& arguments);

// The data flags that still apply once a model has settled the columns, and `more` of them.
std::vector<Flag> reading_flags(std::initializer_list<std::string_view> more);

void tell_findings(const std::string& file, const core::Findings& findings);

}  // namespace skewbench::cli
