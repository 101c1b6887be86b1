// Small text helpers that several floors need.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace skewbench::core {

std::string_view trim(std::string_view text);
std::string lower(std::string_view text);
std::vector<std::string> split(std::string_view text, char separator);
std::string join(std::span<const std::string> parts, std::string_view separator);

// The whole of `text` as a finite number; a leading + is allowed.
std::optional<double> parse_number(std::string_view text);

// The whole of `text` as a whole number in this range.
std::optional<std::int64_t> parse_integer(std::string_view text, std::int64_t lowest, std::int64_t highest);

// The shortest text that reads back as the same number.
std::string format_number(double number);

// "1 row", "2 rows".
std::string counted(std::size_t count, std::string_view noun);

// A sentence to end a refusal: `Did you mean "gamma"?`, or the valid names where none is close.
std::string suggest(std::string_view given, std::span<const std::string> valid);

inline std::vector<std::string> names_of(const auto& things) {
  std::vector<std::string> names;
  names.reserve(std::size(things));
  for (const auto& thing : things) names.emplace_back(thing.name);
  return names;
}

// Whether a spreadsheet would run this text. A number is no formula, and nor is a lone sign.
bool is_formula(std::string_view text);

// One CSV field of text. A formula gets a leading apostrophe, which csv_quoted leaves off.
std::string csv_field(std::string_view text);
std::string csv_quoted(std::string_view text);

// One word for a POSIX shell, quoted only where it must be.
std::string shell_word(std::string_view text);

// Valid UTF-8 without control characters other than tab and newline: safe for a terminal, JSON and XML.
std::string printable(std::string_view text);

// The patterns that choose methods, data sets and the catalogue's sets by name.
// In one, * stands for any text, ? for any character, and every other character for itself.
bool matches(std::string_view pattern, std::string_view name);

// The places, in order, of the names that some pattern matches; of all if there is no pattern. A pattern that matches
// none is refused, in words that use `noun`: "method".
std::vector<std::size_t> matching(std::span<const std::string> patterns, std::span<const std::string> names,
                                  std::string_view noun);

}  // namespace skewbench::core
