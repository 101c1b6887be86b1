// Which columns of a table can stand in for each other.
#pragma once

#include <functional>
#include <vector>

#include "core/random.hpp"

namespace skewbench::stats {

struct SampledColumn {
  std::vector<double> values;  // NaN for a gap; every column has the same rows
  bool categorical = false;
};

// Every column is in one group, and most are alone in theirs. Two numbers are near copies from a correlation of about
// 0.87, also where one is a curved function of the other. A category may be the copy of another, or of a number.
// The time grows with the square of the columns, so `show_progress` is told the share of the work that is done.
std::vector<std::vector<std::size_t>> group_near_copies(const std::vector<SampledColumn>& columns, core::Random random,
                                                        const std::function<void(double)>& show_progress);

}  // namespace skewbench::stats
