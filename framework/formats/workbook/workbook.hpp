// Excel's xlsx (ECMA-376): a zip of XML parts.
#pragma once

#include "formats/archive/archive.hpp"
#include "formats/typed/typed_table.hpp"
#include "formats/workbook/number_format.hpp"

namespace skewbench::formats {

// Whether this zip is an office document of any kind.
bool is_office_document(const Archive& archive);

// The sheet that `wanted` names or numbers. If that is empty, the first that is visible and not small beside the rest.
TypedTable read_workbook(const Archive& book, const std::string& wanted);

// What a sheet's numbers mean.
struct Styles {
  std::vector<CellFormat> formats;
  bool from_1904 = false;
};

bool has_values(const Archive& book, const std::string& part);

// Gives `table` the strings that the sheets share, if that part is named, and then the rows of one.
void read_sheet(const Archive& book, const std::string& part, const std::string& strings_part, const Styles& styles,
                TypedTable& table);

}  // namespace skewbench::formats
