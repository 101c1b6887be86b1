// The decimal mark of numbers that are written as text.
#pragma once

#include "formats/table_source.hpp"

namespace skewbench::formats {

// Gives `table` the mark that the first rows of `trial`, another pass over it, show. Refuses rows whose only marks
// could as well separate thousands.
void settle_decimal_mark(TableSource& table, TableSource& trial);

}  // namespace skewbench::formats
