// What a single field or name means: the one place that knows how people spell numbers, gaps and labels.
#pragma once

#include <cmath>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "formats/limits.hpp"

namespace skewbench::formats {

inline constexpr auto npos = std::string_view::npos;
inline constexpr std::string_view digits = "0123456789";

inline bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
inline bool is_capital(char letter) { return letter >= 'A' && letter <= 'Z'; }
inline bool is_letter(char letter) { return is_capital(letter) || (letter >= 'a' && letter <= 'z'); }

// How a file writes its numbers.
struct Notation {
  char decimal = '.';
  bool grouped = false;  // the other mark, a space or an apostrophe may stand between thousands
};

// One cell of a table. Its text is empty where it is missing, and in ISO 8601 where a date or time is stored.
struct Field {
  std::string_view text;
  double stored = NAN;  // the number that a typed source holds, which no notation alters; otherwise NaN
};

// Whether `text` is, in any letter case, one of some short words in lower case.
bool among(std::string_view text, std::initializer_list<std::string_view> words);

std::string_view strip_slowly(std::string_view text);

// Without the padding around it: blanks, no-break spaces, byte-order marks and control characters.
inline std::string_view strip(std::string_view text) {
  const auto visible = [](char letter) { return static_cast<signed char>(letter) > ' '; };
  return text.empty() || (visible(text.front()) && visible(text.back())) ? text : strip_slowly(text);
}

// Without the apostrophe that core::csv_field puts before a formula.
std::string_view unguarded(std::string_view text);

// The whole of `text` as a number within limits::magnitude, or else NaN. Never -0. This is for every cell of a table:
// an optional comes back through memory, which costs more than the reading.
double number_or_nan(std::string_view text, Notation notation);

std::optional<double> read_number(std::string_view text, Notation notation = {});

inline double number_or_nan(const Field& field, Notation notation) {
  return std::abs(field.stored) <= limits::magnitude ? field.stored + 0.0 : number_or_nan(field.text, notation);
}
std::optional<double> read_number(const Field& field, Notation notation);

// A number under either decimal mark.
bool is_any_number(std::string_view text);

// Digits alone. A count too large to hold is given as the largest.
std::optional<std::size_t> read_count(std::string_view text);

// Missing in any column: nothing, ?, NA, NaN, null and the like.
bool is_missing(std::string_view text);

// Missing among numbers, though it may be a category elsewhere: also None, a dash or a dot.
bool is_missing_number(std::string_view text);

// Starts like a number and has little after it, as 4.2mm, $3, (12), ~5 and 1,204.5 do, whether or not it can be read.
bool is_decorated_number(std::string_view text);

bool is_date_or_time(std::string_view text);

// Ends a refusal of `text` in a numeric column: the cause, and the flag that would read it if there is one.
std::string why_no_number(std::string_view text, Notation notation);

// With each accent joined to its letter (Unicode NFC); macOS stores them apart.
std::string composed(std::string_view text);

// The same for spellings that differ in letter case or width, a final dot, single quotes or the way a number is
// written.
std::string folded(std::string_view text);

// The same for names of one column, which may differ in letter case and in the kind and number of blanks.
std::string name_key(std::string_view name);

// "class", "label", "target" and the like.
bool is_label_name(std::string_view name);

// "Total", "Mean" and the like, which start a row that sums up the others.
bool is_summary_word(std::string_view text);

// In quotes for a message, and cut if long.
std::string shown(std::string_view text);

// The first few in quotes, and a count of the rest.
std::string listed(std::span<const std::string> texts);

}  // namespace skewbench::formats
