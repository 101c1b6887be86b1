// Excel's xlsx (ECMA-376): a zip of XML parts.
#pragma once

#include "formats/archive/archive.hpp"
#include "formats/typed/typed_table.hpp"

namespace skewbench::formats {

// Whether this zip is an office document of any kind.
bool is_office_document(const Archive& archive);

// The sheet that `wanted` names or numbers. If that is empty, the first that is visible and not small beside the rest.
TypedTable read_workbook(const Archive& book, const std::string& wanted);

// A workbook stores dates and percentages as plain numbers. Only a cell's format tells them apart.
enum class CellFormat { number, percentage, date, date_and_time, time, duration };

// Of a format that has only a number (ECMA-376 part 1, 18.8.30), and of one such as "dd/mm/yyyy".
CellFormat format_by_id(std::size_t id);
CellFormat format_by_code(std::string_view code);

// "17.5%" for 0.175, with no rounding.
std::string percentage_text(double number);

// A count of days in ISO 8601, to the millisecond. Nothing for a number that is no date.
std::optional<std::string> date_text(double serial, CellFormat format, bool from_1904);

struct BookSettings {
  std::vector<CellFormat> formats;
  bool from_1904 = false;
  bool uncomputed = false;  // the workbook asks to be computed when it is opened
};

bool has_values(const Archive& book, const std::string& part);

// Gives `table` the strings that the sheets share, if that part is named, and then the rows of one.
void read_sheet(const Archive& book, const std::string& part, const std::string& strings_part,
                const BookSettings& settings, TypedTable& table);

}  // namespace skewbench::formats
