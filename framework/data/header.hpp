// What a file says about its columns before its first row.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace skewbench::data {

// How a file writes its numbers.
struct Notation {
  char decimal = '.';
  bool grouped = false;  // the other mark, a space or an apostrophe may stand between thousands

  void fields(auto& visit) { visit(decimal, grouped); }
};

enum class Kind {
  undeclared,
  number,
  category,
  text,    // a string or a date
  index,   // the unnamed first column of a data frame
  unused,  // an output, or not among KEEL's @inputs
};

struct Attribute {
  std::string name;  // unique, and "column N" where the file gives none
  Kind kind = Kind::undeclared;
  std::vector<std::string> levels{};  // the values that a category may take, if they are declared
};

struct Header {
  std::string format;  // for people: "ARFF", "comma-separated text"
  std::vector<Attribute> columns;
  std::vector<std::size_t> outputs;  // the declared label; some KEEL files have several
  bool named = true;                 // false for delimited text without a header row
  bool open_ended = false;           // LIBSVM: a feature that the file never mentions is 0
  char separator = 0;                // of delimited text
  Notation notation;

  std::vector<std::string> names() const;

  // By exact name, then in any letter case.
  std::optional<std::size_t> find(std::string_view name) const;

  // By name, or else by number from 1. Refuses what is neither, naming `file` and `flag`.
  std::size_t column(std::string_view reference, std::string_view file, std::string_view flag) const;
};

}  // namespace skewbench::data
