// From a file, through whatever it is packed in, to text.
#pragma once

#include "formats/input/text_file.hpp"
#include "formats/table_source.hpp"

namespace skewbench::formats {

struct Content {
  TextFile text;
  ReadOptions options;  // as given, and what the container settles
  std::string format;   // empty where the file held text, whose own format is still to be found
  core::Findings findings;
};

Content open_content(const std::filesystem::path& path, ReadOptions options);

// A file's name without its extensions: "visits" for visits.csv and for visits.csv.gz.
std::string table_name(const std::filesystem::path& path);

// A notice where CSV is written under a name such as out.xlsx or out.csv.gz.
std::optional<std::string> misleading_name(const std::filesystem::path& output);

}  // namespace skewbench::formats
