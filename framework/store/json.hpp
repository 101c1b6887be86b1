// The JSON columns of a store.
#pragma once

#include <string>
#include <string_view>

namespace skewbench::store {

// For an Outline, and a vector of Fact, WrittenList or std::string.
template <class T>
std::string encode(const T& value);

// Throws std::invalid_argument for text that encode() did not write.
template <class T>
T decode(std::string_view text);

}  // namespace skewbench::store
