// The parameter `monotone`.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace skewbench::trees::gradient {

// From a text such as "+age -monthly income": 1, -1 or 0 for each column. Only a number may have a direction.
std::vector<int> read_directions(std::string_view text, std::span<const std::string> names,
                                 std::span<const std::size_t> levels);

}  // namespace skewbench::trees::gradient
