// Where the table starts in delimited text, and which row names its columns.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "data/dialect.hpp"
#include "data/records.hpp"

namespace skewbench::data {

struct Layout {
  std::vector<std::string> names;  // one for each column, and empty where it has none
  bool named = false;
  std::size_t first_row = 0;  // of data, in the sample
  std::vector<std::string> notices;
};

// Which columns hold mostly numbers, and what that says of a row.
class NumericColumns {
 public:
  explicit NumericColumns(const Sample& sample);

  bool has(std::size_t column) const { return column < numeric_.size() && numeric_[column]; }
  std::size_t size() const { return std::ranges::count(numeric_, true); }

  // The numbers and the words that a row has in them.
  std::pair<std::size_t, std::size_t> count(const std::vector<std::string>& fields) const;

  // Whether a line reads as a title or a footnote, and not as the start of a row.
  bool is_prose(const std::vector<std::string>& fields) const;

 private:
  std::vector<bool> numeric_;
};

// The sample must have a row. `header` is "yes", "no", or empty to work it out.
Layout find_layout(const Sample& sample, std::string_view header);

// For a caller that knows the layout. The notation is left to it, as is make_names_unique.
std::unique_ptr<RecordReader> open_delimited(const TextFile& file, const Sample& sample, Layout layout);

// Gives each column a name of its own, in one Unicode form.
void make_names_unique(RecordReader& reader);

}  // namespace skewbench::data
