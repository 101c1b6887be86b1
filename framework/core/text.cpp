#include "core/text.hpp"

#include <fmt/core.h>
#include <fnmatch.h>
#include <utf8proc.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>

#include "core/error.hpp"

namespace skewbench::core {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string_view trim(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  const std::size_t first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::string lower(std::string_view text) {
  std::string result(text);
  for (char& letter : result)
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  return result;
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  while (true) {
    const std::size_t end = text.find(separator);
    parts.emplace_back(text.substr(0, end));
    if (end == std::string_view::npos) return parts;
    text.remove_prefix(end + 1);
  }
}

std::string join(std::span<const std::string> parts, std::string_view separator) {
  std::string text;
  for (std::size_t i = 0; i < parts.size(); ++i) text.append(i > 0 ? separator : "").append(parts[i]);
  return text;
}

std::optional<double> parse_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(number)) return std::nullopt;
  return number;
}

std::optional<std::int64_t> parse_integer(std::string_view text, std::int64_t lowest, std::int64_t highest) {
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size() || number < lowest || number > highest) return {};
  return number;
}

std::string format_number(double number) { return fmt::format("{}", number); }

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string suggest(std::string_view given, std::span<const std::string> valid) {
  if (valid.empty()) return "There are none.";
  const std::string wanted = lower(given.substr(0, 100));
  const auto distance = [&](const std::string& name) { return edit_distance(wanted, lower(name)); };
  const auto nearest = std::ranges::min_element(valid, {}, distance);
  const bool close =
      distance(*nearest) <= std::min(wanted.size() / 3 + 1, std::max(wanted.size(), nearest->size()) - 1);
  if (close) return fmt::format("Did you mean \"{}\"?", *nearest);
  constexpr std::size_t most = 20;
  return fmt::format("Choose from: {}{}", join(valid.first(std::min(most, valid.size())), ", "),
                     valid.size() > most ? ", ..." : ".");
}

bool is_formula(std::string_view text) {
  const std::string_view visible = trim(text);
  return text.starts_with('\t') || text.starts_with('\r') ||
         (visible.size() > 1 && visible.substr(0, 1).find_first_of("=+-@") == 0 && !parse_number(visible));
}

std::string csv_field(std::string_view text) {
  return is_formula(text) ? csv_quoted(fmt::format("'{}", text)) : csv_quoted(text);
}

std::string csv_quoted(std::string_view text) {
  std::string field;
  for (const char letter : text) field.append(letter == '"' ? 2 : 1, letter);
  // Some spreadsheets also split at semicolons and tabs, which would let the rest of the field start a formula.
  return text.find_first_of(",;\t\"\r\n") == std::string_view::npos ? field : '"' + field + '"';
}

std::string shell_word(std::string_view text) {
  constexpr std::string_view safe = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789%+,-./:=@_";
  if (!text.empty() && text.find_first_not_of(safe) == std::string_view::npos) return std::string(text);
  return '\'' + join(split(text, '\''), "'\\''") + '\'';
}

std::string printable(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    utf8proc_int32_t code = 0;
    const auto length =
        utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &code);
    const bool control = utf8proc_category(code) == UTF8PROC_CATEGORY_CC && code != '\n' && code != '\t';
    const bool valid = length > 0 && !control && code != 0xfffe && code != 0xffff;
    result += valid ? text.substr(0, length) : "\uFFFD";
    text.remove_prefix(length > 0 ? length : 1);
  }
  return result;
}

bool matches(std::string_view pattern, std::string_view name) {
  std::string escaped;
  for (const char letter : pattern) escaped.append(letter == '[' || letter == '\\', '\\') += letter;
  return fnmatch(escaped.c_str(), std::string(name).c_str(), 0) == 0;
}

std::vector<std::size_t> matching(std::span<const std::string> patterns, std::span<const std::string> names,
                                  std::string_view noun) {
  for (const std::string& pattern : patterns)
    if (std::ranges::none_of(names, [&](const std::string& name) { return matches(pattern, name); }))
      throw Refusal("no {} matches \"{}\". {}", noun, pattern, suggest(pattern, names));
  std::vector<std::size_t> places;
  for (std::size_t i = 0; i < names.size(); ++i)
    if (patterns.empty() || std::ranges::any_of(patterns, [&](const auto& one) { return matches(one, names[i]); }))
      places.push_back(i);
  return places;
}

}  // namespace skewbench::core
