// The methods that sit out some data: by its rows, its classes or its weights.
#pragma once

#include "study/methods/preset.hpp"
#include "study/study.hpp"

namespace skewbench::study {

// Gives each method its max_rows and min_classes, and takes out those of a preset that cannot weight the study's rows.
// A preset's limits do not hold for what the user asks for: an entry of their own, or methods or a control that would
// otherwise sit out altogether.
void read_limits(const Preset& preset, const Layers& own, Study& study);

}  // namespace skewbench::study
