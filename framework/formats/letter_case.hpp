// A text in the ways that people capitalise it, in any script.
#pragma once

#include <set>
#include <string>

namespace skewbench::formats {

// As it is, in small letters, in capitals, and with a capital at its start or at each word's.
std::set<std::string> in_each_case(const std::string& text);

}  // namespace skewbench::formats
