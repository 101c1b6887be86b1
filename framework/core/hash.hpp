// SHA-256, as 64 lower-case hexadecimal digits.
#pragma once

#include <filesystem>
#include <initializer_list>
#include <string>
#include <string_view>

#include "core/dataset.hpp"

namespace skewbench::core {

// Of the parts joined end to end.
std::string sha256(std::initializer_list<std::string_view> parts);

inline std::string sha256(std::string_view bytes) { return sha256({bytes}); }

// Empty for what is no regular file, such as a pipe.
std::string file_sha256(const std::filesystem::path& path);

// Of all that a result can depend on: values, labels, encodings and what splits the rows, but no name or spelling.
std::string content_hash(const Dataset& dataset);

// The same for equal rows, within one run of the program.
inline std::uint64_t hash_cells(std::span<const double> cells) {
  return std::hash<std::string_view>()({reinterpret_cast<const char*>(cells.data()), cells.size_bytes()});
}

}  // namespace skewbench::core
