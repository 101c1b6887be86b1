// The first rows of delimited text, and what they show: the separator, the start of the table and the decimal mark.
#pragma once

#include <algorithm>

#include "formats/text_source.hpp"

namespace skewbench::formats {

struct SampleRow : Record {
  std::size_t last_line = 0;
  std::vector<std::string> comment;  // the fields of a comment directly above
};

struct Sample {
  char separator = ',';
  std::size_t skipped = 0;  // lines above the sample: --skip, and Excel's "sep=;"
  std::size_t width = 0;    // the commonest number of fields
  std::vector<SampleRow> rows{};
  std::optional<std::size_t> names_row{};  // the first that has all the precedent's names
  std::vector<bool> numeric{};             // whether each column holds mostly numbers

  bool is_numeric(std::size_t column) const { return column < numeric.size() && numeric[column]; }
  std::size_t numeric_columns() const { return std::ranges::count(numeric, true); }

  // The numbers and the words that a row has in those columns.
  std::pair<std::size_t, std::size_t> count(const std::vector<std::string>& fields) const;

  // Whether a line reads as a title or a footnote, and not as the start of a row.
  bool is_prose(const std::vector<std::string>& fields) const;
};

Sample take_sample(const TextFile& file, const ReadOptions& options, const Precedent& precedent);

struct Layout {
  std::vector<std::string> names;  // one for each column, and empty where it has none
  bool named = false;
  std::size_t first_row = 0;  // of data, in the sample
  core::Findings findings;
};

// The sample must have a row. `header` is "yes", "no", or empty to work it out.
Layout find_layout(const Sample& sample, std::string_view header, const Precedent& precedent);

}  // namespace skewbench::formats
