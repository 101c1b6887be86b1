// A study's `names`: what its tables and figures call a method, sampler, classifier or data set.
#pragma once

#include "study/study.hpp"

namespace skewbench::study {

// Those of all three layers, of which a later one overrides an earlier. Refuses a name for something that the study
// cannot have, and one text for two things of a kind.
std::vector<core::Named> read_names(const Node& preset, const Node& file, const Node& flags, const Study& study);

}  // namespace skewbench::study
