// Parquet, Feather, xls, SPSS, Stata and MATLAB, through read_table.py in the user's Python.
#pragma once

#include "formats/typed/typed_table.hpp"

namespace skewbench::formats {

TypedTable read_through_python(const RawFile& file, const std::string& format, const std::string& sheet);

}  // namespace skewbench::formats
