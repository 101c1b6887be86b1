// A workbook stores dates and percentages as plain numbers. Only a cell's format tells them apart.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace skewbench::formats {

enum class CellFormat { number, percentage, date, date_and_time, time };

// Of a format that has only a number (ECMA-376 part 1, 18.8.30), and of one such as "dd/mm/yyyy".
CellFormat format_by_id(std::size_t id);
CellFormat format_by_code(std::string_view code);

// "17.5%" for 0.175, with no rounding.
std::string percentage_text(double number);

// A count of days in ISO 8601, to the millisecond. Nothing for a number that is no date.
std::optional<std::string> date_text(double serial, CellFormat format, bool from_1904);

}  // namespace skewbench::formats
