// The first rows of delimited text or of a sheet, and where the table starts among them.
#pragma once

#include "formats/layout/raw_rows.hpp"

namespace skewbench::formats {

struct ExcerptRow : Record {
  std::size_t last_line = 0;
  std::vector<std::string> comment;  // the fields of a comment directly above
};

struct Excerpt {
  Excerpt(RawRows& source, const Precedent& precedent, std::size_t most_rows);

  bool is_numeric(std::size_t column) const { return column < numeric.size() && numeric[column]; }
  std::size_t numeric_columns() const { return std::ranges::count(numeric, true); }

  // Fills in `numeric`, which all but the choice of a separator needs.
  void find_numeric_columns();

  // The numbers and the words that a row has in those columns.
  std::pair<std::size_t, std::size_t> count(const std::vector<std::string>& fields) const;

  // Whether a line reads as a title or a footnote, and not as the start of a row.
  bool is_prose(const std::vector<std::string>& fields) const;

  std::vector<ExcerptRow> rows;
  std::size_t width = 0;                 // the commonest number of fields
  std::optional<std::size_t> names_row;  // the first that has all the precedent's names
  std::vector<bool> numeric;             // whether each column holds mostly numbers
};

inline constexpr std::size_t most_rows_above_names = 100;

// The number of fields, without the empty ones at the end.
std::size_t extent(const std::vector<std::string>& fields);

struct Layout {
  std::vector<std::string> names;  // one for each column, and empty where it has none
  bool named = false;
  std::size_t first_row = 0;  // of data, in the excerpt
  std::size_t names_end = 0;  // the line, where the names are a row
  core::Findings findings;
};

// The excerpt must have a row. `header` is "yes", "no", or empty to work it out.
Layout find_layout(const Excerpt& excerpt, std::string_view header, const Precedent& precedent);

}  // namespace skewbench::formats
