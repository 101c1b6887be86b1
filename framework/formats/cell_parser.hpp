// Any field in eight bytes: a number, `gap`, or a word, which is a NaN whose payload is the word's code in its column.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <unordered_map>
#include <vector>

#include "formats/amount.hpp"

namespace skewbench::formats {

inline constexpr double gap = std::numeric_limits<double>::quiet_NaN();
inline constexpr double na_gap = std::bit_cast<double>(std::bit_cast<std::uint64_t>(gap) | 1);  // NA may be a code
inline constexpr std::uint64_t word_tag = 0x7ffc'0000'0000'0000;

inline std::uint64_t bits_of(double cell) { return std::bit_cast<std::uint64_t>(cell); }
inline bool is_number(double cell) { return !std::isnan(cell); }
inline bool is_gap(double cell) { return (bits_of(cell) | 1) == bits_of(na_gap); }
inline bool is_word(double cell) { return (bits_of(cell) & word_tag) == word_tag; }
inline double word_cell(std::uint64_t code) { return std::bit_cast<double>(word_tag | code); }
inline std::uint64_t code_of(double cell) { return bits_of(cell) & ~word_tag; }

// Turns the fields of one column into cells, for training and for scoring alike.
class CellParser {
 public:
  // Refuses a word that is not among the declared ones; the caller adds the place.
  double parse(const Field& field);
  double parse(std::string_view text) { return parse(Field{text}); }

  // Gives `word` the next code, whatever else it might mean.
  double add_word(std::string_view word);

  void add_missing(std::span<const std::string> texts, Notation their_notation);

  bool is_missing_code(double number) const { return std::ranges::count(missing_numbers_, number) > 0; }

  // Whether it may have met words that it did not keep.
  bool is_full() const;

  // The cell as the file has it.
  std::string text(double cell) const;

  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  NumberStyle style;
  bool verbatim = false;   // numbers are words too
  bool unlimited = false;  // otherwise a code past limits::words is a hash, and its word is not kept
  std::vector<std::string> declared;

  std::vector<std::string> words;                                        // by code
  std::unordered_map<std::string, double, Hash, std::equal_to<>> known;  // the cell for each field that is no number
  std::vector<std::pair<double, std::string>> first_numbers;  // the first two as spelt, in case this is the label
  std::size_t padded_width = 0;                               // of a number with a leading zero, as 0742 has

 private:
  double parse_word(std::string_view field);
  std::string_view declared_form(std::string_view field) const;

  std::vector<std::string> missing_words_;
  std::vector<double> missing_numbers_;
};

}  // namespace skewbench::formats
