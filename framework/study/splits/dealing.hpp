// Random parts that keep the shares of the classes, and keep groups whole.
//
// A part needs two classes, and may lack any other. So what limits the number of folds is the rows or groups on each
// of two sides: of the largest class, and of all the others. With two classes the sides are the classes.
#pragma once

#include <array>

#include "study/splits.hpp"

namespace skewbench::study {

using ByClass = std::vector<std::size_t>;
using Folds = std::vector<std::uint32_t>;  // the fold of each row in a list

// How many rows, or whole groups, can supply each side to a fold.
std::array<std::size_t, 2> count_units(const core::Dataset& dataset, const core::Rows& rows);

Folds deal(const core::Dataset& dataset, const core::Rows& rows, std::uint32_t count, std::uint64_t seed);

// The rows of each class in a draw's training, tuning and test parts.
std::array<ByClass, 3> draw_sizes(const core::Dataset& dataset, const core::Protocol& protocol);

Partition draw(const core::Dataset& dataset, const core::Protocol& protocol, std::uint64_t seed);

}  // namespace skewbench::study
