// What a user should know of the features: which are constant, have gaps, or are categories.
#pragma once

#include <cmath>

#include "data/source.hpp"

namespace skewbench::data {

struct Range {
  std::size_t missing = 0;
  double lowest = HUGE_VAL;
  double highest = -HUGE_VAL;
};
std::vector<Range> ranges_of(const core::Dataset& dataset);

// Refuses a table in which nothing varies, naming `source`.
void summarize_features(Loaded& loaded, const std::string& source);

// Names the numbers that seem to stand for "missing".
void note_codes(core::Dataset& dataset, const std::vector<Range>& ranges);

}  // namespace skewbench::data
