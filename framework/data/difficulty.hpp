// How hard a table's positives are to find: their types by their nearest rows, and how far the classes overlap.
#pragma once

#include "core/dataset.hpp"
#include "core/outline.hpp"

namespace skewbench::data {

// The class whose rows are no positives: the negative one, or the largest of more than two.
std::size_t common_class(const core::Dataset& dataset);

// Numbers are standardised, with a gap at the mean, and two different levels of a category lie √2 apart, as their 0/1
// columns do. In a large table a sample of the positives is examined, each against all rows.
core::Difficulty measure_difficulty(const core::Dataset& dataset);

}  // namespace skewbench::data
