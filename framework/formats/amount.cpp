#include "formats/amount.hpp"

#include <fmt/core.h>
#include <unicode/ucurr.h>
#include <utf8proc.h>

#include <algorithm>

namespace skewbench::formats {
namespace {

// Removes one of `marks` from either end.
bool peel(std::string_view& text, std::initializer_list<std::string_view> marks) {
  for (const std::string_view mark : marks) {
    if (!text.starts_with(mark) && !text.ends_with(mark)) continue;
    text = strip(text.substr(text.starts_with(mark) ? mark.size() : 0, text.size() - mark.size()));
    return true;
  }
  return false;
}

// After the last digit that comes before any letter, an exponent's aside.
std::size_t number_end(std::string_view text, std::size_t start) {
  const auto is_exponent = [&](std::size_t i) {
    return (text[i] == 'e' || text[i] == 'E') && text.find_first_of("+-0123456789", i) == i + 1;
  };
  while (start < text.size() && (!is_letter(text[start]) || is_exponent(start))) ++start;
  return text.substr(0, start).find_last_of(digits) + 1;
}

bool is_unit(std::string_view text) {
  if (text.ends_with("m2") || text.ends_with("m3")) text.remove_suffix(1);
  const bool starts_well = is_letter(text[0]) || text[0] == '%' || text[0] == '$' || (text[0] & 0x80) != 0;
  return starts_well && text.size() <= 12 && text.find_first_of("0123456789,;()") == npos;
}

}  // namespace

bool is_currency(std::string_view unit) {
  if (unit.size() == 3 && std::ranges::all_of(unit, is_capital)) {
    UErrorCode status = U_ZERO_ERROR;
    return ucurr_isAvailable(std::u16string(unit.begin(), unit.end()).c_str(), U_DATE_MIN, U_DATE_MAX, &status) != 0;
  }
  if (among(unit, {"kr", "kr.", "rs", "rs.", "fr.", "z\u0142"})) return true;
  for (int i = 0; i < 2 && !unit.empty() && is_capital(unit[0]); ++i) unit.remove_prefix(1);
  utf8proc_int32_t code = 0;
  const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(unit.data()), std::ssize(unit), &code);
  return length > 0 && length == std::ssize(unit) && utf8proc_category(code) == UTF8PROC_CATEGORY_SC;
}

std::optional<Amount> read_amount(std::string_view text, Notation notation) {
  if (const auto number = read_number(text, notation)) return Amount{*number, {}};
  std::size_t start = text.find_first_of(digits);
  if (start == npos)  // the accountant's zero, "$ -"
    return peel(text, {"-"}) && is_currency(text) ? std::optional(Amount{0, std::string(text)}) : std::nullopt;
  if (start > 0 && text[start - 1] == notation.decimal && (start == 1 || !is_letter(text[start - 2]))) --start;
  const std::size_t end = number_end(text, start);
  const std::optional<double> size = read_number(text.substr(start, end - start), notation);
  if (!size) return std::nullopt;

  std::string_view before = strip(text.substr(0, start));
  std::string_view after = strip(text.substr(end));
  const bool bound = peel(before, {"<=", ">=", "<", ">", "\u2264", "\u2265"});
  const bool bracketed = peel(before, {"("});
  if (bracketed != peel(after, {")"})) return std::nullopt;
  const bool negative = bracketed || peel(before, {"-", "\u2212", "\u2013"});
  if (!negative) peel(before, {"+"});
  if ((!before.empty() && !is_currency(before)) || (!after.empty() && !is_unit(after))) return std::nullopt;
  // CUP-1001 and PEN12 are more likely the names of things.
  if (!before.empty() && is_letter(before.back()) && text.find_first_of(" .,\xa0") == npos) return std::nullopt;
  if (after.size() > 3 && after.ends_with('s') && std::ranges::all_of(after, is_letter))
    after.remove_suffix(1);  // years
  return Amount{(negative ? -*size : *size) + 0.0, fmt::format("{}{}", before, after), bound};
}

bool is_any_amount(std::string_view text) { return read_amount(text, {'.', true}) || read_amount(text, {',', true}); }

std::string NumberStyle::why_not(std::string_view text) const {
  const std::optional<Amount> amount = read_amount(text, notation);
  if (!amount || amount->unit == unit) return why_no_number(text, notation);
  if (unit.empty()) return "is not a number like the column's others, which have no unit.";
  return fmt::format("is not in {}, the unit of the column's other numbers.", shown(unit));
}

}  // namespace skewbench::formats
