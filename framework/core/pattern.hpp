// Choosing methods, data sets and the catalogue's sets by name. Only a path is the shell's kind of pattern.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace skewbench::core {

// In a pattern * stands for any text, ? for any character, and every other character for itself.
bool matches(std::string_view pattern, std::string_view name);

// The places, in order, of the names that some pattern matches; of all if there is no pattern. A pattern that matches
// none is refused, in words that use `noun`: "method".
std::vector<std::size_t> matching(std::span<const std::string> patterns, std::span<const std::string> names,
                                  std::string_view noun);

}  // namespace skewbench::core
