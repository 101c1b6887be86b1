// Typed cells as the CSV that a spreadsheet would save, so that one reader finds titles, names and gaps in both.
#pragma once

#include <cstdint>
#include <vector>

#include "core/finding.hpp"
#include "formats/input/text_file.hpp"

namespace skewbench::formats {

// A table that was not text.
struct Exported {
  TextFile text;
  std::string format;  // for people
  bool named = false;  // its first row is known to hold the names
  core::Findings findings{};
};

// Rows and columns count from 0, and cells come in reading order.
class TableWriter {
 public:
  // Under --decimal comma the numbers get that mark too, like those that the table holds as text.
  TableWriter(const std::string& name, bool decimal_comma) : name_(name), decimal_comma_(decimal_comma), rows_(name) {}

  void go_to(std::size_t row);
  void put_text(std::size_t column, std::string_view text);
  void put_number(std::size_t column, std::string_view number);

  // Each row is one line, of the columns from the first to the last that hold anything.
  TextFile finish();

 private:
  void start_cell(std::size_t column);
  void check_size() const;

  std::string name_;
  bool decimal_comma_;
  Spool rows_;
  std::vector<std::uint32_t> commas_{0};  // written so far in each row
  std::size_t first_column_ = SIZE_MAX;
  std::size_t last_column_ = 0;
  std::string field_;
};

}  // namespace skewbench::formats
