// A data set as a file that holds nothing but what a study uses of it.
#pragma once

#include "core/outline.hpp"
#include "data/source.hpp"

namespace skewbench::jobs {

// Whether its files may hold more: other rows, columns, sheets or members, or the names of groups.
bool holds_more_than_used(const data::Loaded& loaded);

struct TrimmedTable {
  std::string csv;                   // the features and a 0/1 label, with any groups, times and folds as serial numbers
  std::vector<core::Named> options;  // that read it as the same data set
};

// Refuses a data set that would not read back the same.
TrimmedTable trim_table(const data::Loaded& loaded);

}  // namespace skewbench::jobs
