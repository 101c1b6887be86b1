// The one way to a study, from a file, from flags, or from both. Anything unknown or malformed is refused at its place.
#pragma once

#include "study/input/flags.hpp"
#include "study/study.hpp"

namespace skewbench::study {

// The registry must outlive the study.
Study build_study(const Request& request, const host::Registry& registry);

}  // namespace skewbench::study
