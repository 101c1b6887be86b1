// What looks wrong in a table that could be read.
#pragma once

#include <string>

#include "core/dataset.hpp"

namespace skewbench::data {

// Adds notices of missing values, categories, constant columns, leaks and duplicates.
// Refuses a table in which nothing varies, naming `source`.
void diagnose(core::Dataset& dataset, const std::string& source);

}  // namespace skewbench::data
