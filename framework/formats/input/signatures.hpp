// What a file is, by its first bytes.
#pragma once

#include <string_view>

namespace skewbench::formats {

enum class Packing {
  gzip,
  compressed,  // another stream that stands for one file
  archive,     // of named members; a workbook is one too
  python,      // a table that a Python package reads
  typed,       // a data frame, as the Python package hands it over
};

inline constexpr std::string_view typed_signature = "\x89Skewbench table 1\n";

struct Container {
  Packing packing;
  std::string_view name;  // for people, and for read_table.py
  std::string_view start;
  std::string_view then{};  // must also stand at `offset`, if given
  std::size_t offset = 0;
};

// Null for any other file.
const Container* find_container(std::string_view start);

// Each refuses a file that holds no table, naming its kind and what to do instead.
void refuse_known_binary(std::string_view file, std::string_view start);  // on the first bytes as they are
void refuse_other_text(std::string_view file, std::string_view start);    // once they are decoded

}  // namespace skewbench::formats
