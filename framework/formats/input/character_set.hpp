// Text in any character set as UTF-8.
#pragma once

#include <span>

#include "formats/input/raw_file.hpp"

namespace skewbench::formats {

// UTF-16 or UTF-32, by a byte-order mark or the zeros in the first two letters. Empty for any other start.
std::string wide_encoding(std::string_view start);

// The name of the character set of a file that is no pipe, or empty for valid UTF-8. `known` are texts that the file
// should hold, and a character set that gives them comes before any guess.
std::string find_character_set(const RawFile& file, std::span<const std::string> known);

// Refuses a byte that is not valid in `encoding`, with its line.
RawFile copy_as_utf8(const RawFile& file, const std::string& encoding);

}  // namespace skewbench::formats
