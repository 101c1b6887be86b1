// The level of a category, or the class of a label, that a later table's text stands for.
#pragma once

#include "data/spec.hpp"
#include "formats/cell_parser.hpp"

namespace skewbench::data {

inline constexpr double new_level = -1;

// Replaces the levels of each category that has many, or has e-mail addresses, with salted hashes.
void hash_many_levels(TableSpec& spec);

class Levels {
 public:
  Levels() = default;

  // `parser` has the later table's notation and missing values; `trained` is the notation of the levels.
  Levels(std::span<const std::string> levels, formats::Notation trained, formats::CellParser parser,
         std::string salt = {});

  // The level as it is spelt, or else the only one that differs from it in form alone. Otherwise a gap or `new_level`.
  double find(formats::Field field);

 private:
  double find_hashed(formats::Field field);

  formats::CellParser parser_;  // whose first words are the levels
  std::size_t count_ = 0;
  std::unordered_map<std::string, double> alike_;

  // Where the levels are hashes, the parser has none of them, and `alike_` has hashes too.
  std::string salt_;
  std::unordered_map<std::string, double> by_hash_;
  decltype(parser_.known) found_;  // the texts that have been hashed to a level
};

}  // namespace skewbench::data
