// Random parts that keep the shares of both classes, and keep groups whole.
#pragma once

#include <array>

#include "study/splits.hpp"

namespace skewbench::study {

using ByClass = std::array<std::size_t, 2>;  // negatives, positives
using Folds = std::vector<std::uint32_t>;    // the fold of each row in a list

// How many of `rows` each group has.
std::vector<ByClass> group_sizes(const core::Dataset& dataset, const core::Rows& rows);

// How many rows, or whole groups, can supply each class to a fold.
ByClass count_units(const core::Dataset& dataset, const core::Rows& rows);

Folds deal(const core::Dataset& dataset, const core::Rows& rows, std::uint32_t count, std::uint64_t seed);

// The rows of each class in a draw's training, tuning and test parts.
std::array<ByClass, 3> draw_sizes(const core::Dataset& dataset, const core::Protocol& protocol);

Partition draw(const core::Dataset& dataset, const core::Protocol& protocol, std::uint64_t seed);

}  // namespace skewbench::study
