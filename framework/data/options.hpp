// What the readers need to know of the options, beyond source.hpp.
#pragma once

#include <optional>
#include <string_view>

#include "data/source.hpp"

namespace skewbench::data {

// The character that a value of --separator stands for.
std::optional<char> separator_named(std::string_view name);

}  // namespace skewbench::data
