// The level of a category, or the class of a label, that a later table's text stands for.
#pragma once

#include "formats/cell_parser.hpp"

namespace skewbench::data {

inline constexpr double new_level = -1;

class Levels {
 public:
  Levels() = default;

  // `parser` has the later table's notation and missing values; `trained` is the notation of the levels.
  Levels(std::span<const std::string> levels, formats::Notation trained, formats::CellParser parser);

  // The level as it is spelt, or else the only one that differs from it in form alone. Otherwise a gap or `new_level`.
  double find(formats::Field field);

 private:
  formats::CellParser parser_;  // whose first words are the levels
  std::size_t count_ = 0;
  std::unordered_map<std::string, double> alike_;
};

}  // namespace skewbench::data
