#include "formats/field.hpp"

#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <memory>

#include "core/text.hpp"

namespace skewbench::formats {
namespace {

constexpr std::size_t longest_number = 400;

bool consume(std::string_view& text, std::initializer_list<std::string_view> prefixes) {
  for (const std::string_view prefix : prefixes) {
    if (!text.starts_with(prefix)) continue;
    text.remove_prefix(prefix.size());
    return true;
  }
  return false;
}

std::string_view take_digits(std::string_view& text) {
  const std::string_view run = text.substr(0, text.find_first_not_of(digits));
  text.remove_prefix(run.size());
  return run;
}

std::string_view unquoted(std::string_view text) {
  return text.size() > 2 && text.front() == '\'' && text.back() == '\'' ? text.substr(1, text.size() - 2) : text;
}

// `text` as std::from_chars wants it; empty if it cannot be a number.
std::string plain_notation(std::string_view text, Notation notation) {
  text = strip(unquoted(text));
  std::string plain = consume(text, {"-", "\u2212", "\u2013"}) ? "-" : "";
  if (plain.empty()) consume(text, {"+"});
  if (text.empty() || text.size() > longest_number || !(is_digit(text[0]) || text[0] == notation.decimal)) return {};

  const std::string_view other = notation.decimal == '.' ? "," : ".";
  const std::string_view lead = take_digits(text);
  plain += lead;
  const bool may_group = notation.grouped && !lead.empty() && lead.size() <= 3 && lead[0] != '0';
  while (may_group && consume(text, {other, " ", "'", "\u00a0", "\u202f", "\u2019"})) {
    const std::string_view group = take_digits(text);
    const bool lakhs = group.size() == 2 && other == "," && lead.size() <= 2 && text.starts_with(',');  // 53,97,605
    if (group.size() != 3 && !lakhs) return {};
    plain += group;
  }
  if (text.find(other) != npos) return {};
  for (const char letter : text) plain += letter == notation.decimal ? '.' : letter;
  const std::size_t fortran = std::min(plain.find("D+"), plain.find("D-"));
  if (fortran != npos && plain.find('.') < fortran) plain[fortran] = 'e';
  return plain;
}

// Infinite where the number is too large for a double.
std::optional<double> read_unbounded(std::string_view text, Notation notation) {
  const std::string plain = plain_notation(text, notation);
  double number = 0;
  const auto [end, error] = std::from_chars(plain.data(), plain.data() + plain.size(), number);
  if (error == std::errc::invalid_argument || end != plain.data() + plain.size()) return std::nullopt;
  if (error == std::errc()) return number;
  const bool tiny = plain.find('-', 1) != npos || plain.starts_with("0.") || plain.starts_with("-0.");
  return tiny && plain.find('+') == npos ? 0.0 : std::numeric_limits<double>::infinity();
}

std::string normalized(std::string_view text, int form) {
  if (std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; })) return std::string(text);
  utf8proc_uint8_t* bytes = nullptr;
  const auto size = utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &bytes,
                                 static_cast<utf8proc_option_t>(form | UTF8PROC_STABLE | UTF8PROC_COMPOSE));
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner(bytes, std::free);
  return size < 0 ? std::string(text) : std::string(bytes, bytes + size);
}

}  // namespace

bool among(std::string_view text, std::initializer_list<std::string_view> words) {
  return text.size() <= 16 && std::ranges::find(words, core::lower(text)) != words.end();
}

std::string_view strip_slowly(std::string_view text) {
  const auto blank = [](char letter) { return static_cast<unsigned char>(letter) <= ' '; };
  for (std::size_t before = 0; before != text.size();) {
    before = text.size();
    while (!text.empty() && blank(text.front())) text.remove_prefix(1);
    while (!text.empty() && blank(text.back())) text.remove_suffix(1);
    for (const std::string_view space : {"\u00a0", "\ufeff", "\u200b", "\u3000", "\u202f"}) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

std::string_view unguarded(std::string_view text) {
  const bool guarded = text.starts_with('\'') && !text.ends_with('\'') && text.find_first_of("=+-@") == 1;
  return text.substr(guarded ? 1 : 0);
}

double number_or_nan(std::string_view text, Notation notation) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size() || (notation.decimal != '.' && text.find('.') != npos))
    number = read_unbounded(text, notation).value_or(NAN);
  return std::abs(number) <= limits::magnitude ? number + 0.0 : NAN;  // -0 + 0 is 0
}

std::optional<double> read_number(const Field& field, Notation notation) {
  const double number = number_or_nan(field, notation);
  return std::isnan(number) ? std::nullopt : std::optional(number);
}

std::optional<double> read_number(std::string_view text, Notation notation) {
  return read_number(Field{text}, notation);
}

bool is_any_number(std::string_view text) { return read_number(text, {'.', true}) || read_number(text, {',', true}); }

std::optional<std::size_t> read_count(std::string_view text) {
  std::size_t count = std::numeric_limits<std::size_t>::max();
  const char* end = std::from_chars(text.data(), text.data() + text.size(), count).ptr;
  if (text.empty() || end != text.data() + text.size()) return std::nullopt;
  return count;
}

bool is_missing(std::string_view text) {
  return among(text, {"", "?", "na", "n/a", "nan", "-nan", "null", "<null>", "<na>", "\\n", "#n/a", "#na", "#nv",
                      "#div/0!", "#value!", "#num!", "#ref!", "#name?", "#null!"});
}

bool is_missing_number(std::string_view text) {
  return is_missing(text) || among(text, {"none", "nil", "missing", "n.a.", ".", "..", "-", "--", "\u2013", "\u2014"});
}

bool is_decorated_number(std::string_view text) {
  while (consume(text, {"-", "+", "(", "<", ">", "=", "~", " ", "$", "\u20ac", "\u00a3", "\u00a5", "\u2212", "."})) {
  }
  if (take_digits(text).empty()) return false;
  for (std::string_view rest = text;
       consume(rest, {".", ",", " ", "'", "\u00a0", "\u202f", "e+", "e-", "e", "E+", "E-"});) {
    if (take_digits(rest).empty()) break;
    text = rest;
  }
  return text.size() <= 8 && text.find_first_of(digits) == npos;
}

bool is_date_or_time(std::string_view text) {
  const std::size_t first = take_digits(text).size();
  if (first == 0 || first == 3 || first > 4 || text.empty()) return false;
  if (consume(text, {":"})) return first <= 2 && take_digits(text).size() == 2;
  const std::string_view mark = text.substr(0, 1);
  if (!consume(text, {"-", "/", ".", " "})) return false;
  if (among(text.substr(0, 3), {"jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"}))
    return is_digit(text.back());
  const std::size_t second = take_digits(text).size();
  if (second == 0 || second > 2 || mark == " " || !consume(text, {mark}) || take_digits(text).empty()) return false;
  return text.empty() || text[0] == ' ' || text[0] == 'T';
}

std::string why_no_number(std::string_view text, Notation notation) {
  if (read_unbounded(text, notation))
    return fmt::format("is too large: the limit is {:g} in magnitude.", limits::magnitude);
  if (among(text, {"inf", "-inf", "+inf", "infinity", "-infinity", "+infinity"})) return "is not a finite number.";
  const bool point = notation.decimal == '.';
  if (read_number(text, {notation.decimal, true}))
    return fmt::format("is not a number, unless its separator marks thousands: if so, give --decimal {}.",
                       point ? "point" : "comma");
  if (read_number(text, {point ? ',' : '.', true}))
    return fmt::format("is not a number, unless the whole file is read with --decimal {}.", point ? "comma" : "point");
  return "is not a number.";
}

std::string composed(std::string_view text) { return normalized(text, 0); }

std::string folded(std::string_view text) {
  const std::string plain = normalized(text, UTF8PROC_COMPAT | UTF8PROC_CASEFOLD);
  text = strip(unquoted(plain));
  if (text.size() > 1 && text.back() == '.') text.remove_suffix(1);
  const auto number = read_number(text);
  return number ? core::format_number(*number) : core::lower(text);
}

std::string name_key(std::string_view name) {
  std::string key = core::lower(normalized(strip(name), UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE));
  std::ranges::replace_if(
      key, [](unsigned char byte) { return byte < ' '; }, ' ');
  key.erase(std::unique(key.begin(), key.end(), [](char one, char next) { return one == ' ' && next == ' '; }),
            key.end());
  return key;
}

bool is_label_name(std::string_view name) {
  return among(unquoted(name), {"class", "classes", "label", "labels", "target", "outcome", "class_label",
                                "class label", "classlabel", "target_class"});
}

bool is_summary_word(std::string_view text) {
  if (text.ends_with(':')) text.remove_suffix(1);
  return among(text, {"total", "totals", "grand total", "subtotal", "sum", "mean", "average", "summe", "gesamt",
                      "totaal", "totale"});
}

std::string shown(std::string_view text) {
  std::size_t length = std::min<std::size_t>(text.size(), 60);
  while (length > 0 && length < text.size() && (text[length] & 0xc0) == 0x80) --length;
  std::string start = core::printable(text.substr(0, length));
  std::ranges::replace(start, '\n', ' ');
  return fmt::format("\"{}{}\"", start, length < text.size() ? "..." : "");
}

std::string listed(std::span<const std::string> texts) {
  constexpr std::size_t most = 6;
  std::vector<std::string> quoted;
  for (const std::string& text : texts.first(std::min(most, texts.size()))) quoted.push_back(shown(text));
  return core::join(quoted, ", ") + (texts.size() > most ? fmt::format(" and {} more", texts.size() - most) : "");
}

}  // namespace skewbench::formats
