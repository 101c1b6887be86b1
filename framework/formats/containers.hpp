// From a file, through whatever it is packed in, to its table.
#pragma once

#include "formats/table_source.hpp"

namespace skewbench::formats {

// As open_table, but with the columns' names as the file has them, and no decimal mark.
TableOpener open_content(const std::filesystem::path& path, ReadOptions options, const Precedent& precedent,
                         core::Findings& findings);

// A file's name without its extensions: "visits" for visits.csv and for visits.csv.gz.
std::string table_name(const std::filesystem::path& path);

}  // namespace skewbench::formats
