// What tables, figures and sentences call things: the study's [names], and else their own. Files for programs and
// suggested commands keep the names that the study uses.
#pragma once

#include "core/outline.hpp"

namespace skewbench::analysis {

std::string shown_name(const core::Outline& outline, const std::string& name);
std::string shown_name(const core::Outline& outline, const core::Part& part);
std::string shown_name(const core::Outline& outline, const core::MethodInfo& method);
std::string shown_name(const core::Outline& outline, const core::DatasetInfo& dataset);

}  // namespace skewbench::analysis
