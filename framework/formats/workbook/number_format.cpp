#include <fmt/core.h>

#include <chrono>
#include <cmath>

#include "core/text.hpp"
#include "formats/date.hpp"
#include "formats/workbook/workbook.hpp"

namespace skewbench::formats {
namespace {

std::string clock_text(std::chrono::milliseconds time) {
  const std::chrono::hh_mm_ss clock(time);
  const auto rest = clock.subseconds().count();
  return fmt::format("{:02}:{:02}:{:02}{}", clock.hours().count(), clock.minutes().count(), clock.seconds().count(),
                     rest == 0 ? "" : fmt::format(".{:03}", rest));
}

}  // namespace

CellFormat format_by_id(std::size_t id) {
  const auto within = [&](std::size_t first, std::size_t last) { return id >= first && id <= last; };
  if (within(9, 10)) return CellFormat::percentage;
  if (id == 46) return CellFormat::duration;
  if (within(18, 21) || within(32, 33) || within(45, 47)) return CellFormat::time;
  if (id == 22) return CellFormat::date_and_time;
  return within(14, 17) || within(27, 36) || within(50, 58) ? CellFormat::date : CellFormat::number;
}

CellFormat format_by_code(std::string_view code) {
  std::string letters;  // of the first section, without literal text, colours and locales
  for (std::size_t i = 0; i < code.size() && code[i] != ';'; ++i) {
    if (code[i] == '\\' || code[i] == '_' || code[i] == '*') {
      ++i;
    } else if (code[i] == '"' || code[i] == '[') {
      const std::size_t end = std::min(code.find(code[i] == '"' ? '"' : ']', i + 1), code.size());
      if (code[i] == '[' && code.find_first_not_of("hHmMsS", i + 1) == end) return CellFormat::duration;
      i = end;
    } else {
      letters += code[i];
    }
  }
  letters = core::lower(letters);
  const auto has = [&](const char* any) { return letters.find_first_of(any) != std::string::npos; };
  if (has("%")) return CellFormat::percentage;
  // Digits come first where the letters are a unit, as in 0.0 mm; in ss.00 they come last.
  if (letters.find_first_of("0#?") < letters.find_first_of("ydmhs")) return CellFormat::number;
  if (has("hs")) return has("yd") ? CellFormat::date_and_time : CellFormat::time;
  return has("ydm") ? CellFormat::date : CellFormat::number;
}

// Multiplying would turn 0.07 into 7.000000000000001, so the exponent is moved.
std::string percentage_text(double number) {
  const std::vector<std::string> parts = core::split(core::format_number(number), 'e');
  const int exponent = parts.size() > 1 ? std::stoi(parts[1]) : 0;
  const auto moved = core::parse_number(fmt::format("{}e{}", parts[0], exponent + 2));
  return core::format_number(moved.value_or(100 * number)) + '%';
}

std::optional<std::string> date_text(double serial, CellFormat format, bool from_1904) {
  using namespace std::chrono;
  const bool is_clock = format == CellFormat::time || format == CellFormat::duration;
  constexpr double year_10000 = 2'958'466;
  if (std::abs(serial) >= year_10000 || (serial < 0 && is_clock)) return std::nullopt;
  const milliseconds moment(std::llround(serial * milliseconds(days(1)).count()));
  // A time of day may hide a date that is stored with it.
  if (format == CellFormat::duration || (is_clock && moment < days(1))) return clock_text(moment);

  const days whole = floor<days>(moment);
  const bool early = !from_1904 && whole > days(0) && whole < days(60);  // Excel counts a 29 February 1900
  const sys_days epoch = from_1904 ? 1904y / January / 1 : 1899y / December / (early ? 31 : 30);
  const std::string day = day_text(duration<double>((epoch + whole).time_since_epoch()).count());
  return format == CellFormat::date && moment == whole ? day : day + ' ' + clock_text(moment - whole);
}

}  // namespace skewbench::formats
