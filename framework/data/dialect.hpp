// The separator and decimal mark of delimited text, worked out from its first rows.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "data/source.hpp"
#include "data/text_file.hpp"

namespace skewbench::data {

struct SampleRow {
  std::size_t line = 0;
  std::size_t last_line = 0;
  std::vector<std::string> fields;
  std::vector<std::string> comment;  // the fields of a comment directly above
};

struct Sample {
  char separator = ',';
  std::size_t skipped = 0;  // lines above the sample: --skip, and Excel's "sep=;"
  std::size_t width = 0;    // the commonest number of fields
  std::vector<SampleRow> rows;
};

Sample take_sample(const TextFile& file, const Options& options);

// Refuses rows whose only marks could as well separate thousands.
char find_decimal_mark(const TextFile& file, std::span<const SampleRow> rows, char separator);

}  // namespace skewbench::data
