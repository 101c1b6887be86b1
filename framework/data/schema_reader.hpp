// The rows of a file as a model's schema reads them, one at a time and in bounded memory.
#pragma once

#include <unordered_map>

#include "data/schema_match.hpp"

namespace skewbench::data {

// The file that DATA names: a path, a catalogue name, or "-" for standard input. Refuses a name of several.
std::filesystem::path locate(const std::string& name, const std::function<void(const std::string&)>& tell);

// Counts the cells of one kind of oddity, and remembers the first in each column.
class Oddities {
 public:
  explicit Oddities(std::size_t columns) : columns_(columns) {}

  void add(std::size_t column, std::size_t line, std::string_view text);

  // `Column "c" has {what} in 3 rows, first "x" on line 7; {consequence}.`, for the first few columns.
  void report(const Schema& schema, std::string_view what, std::string_view consequence,
              std::vector<std::string>& notices) const;

 private:
  struct Tally {
    std::size_t count = 0;
    std::size_t line = 0;
    std::string text;
  };
  std::vector<Tally> columns_;
};

class SchemaReader {
 public:
  static constexpr double new_level = -1;

  // The schema must outlive the reader. `options` come before the schema's own.
  SchemaReader(const std::filesystem::path& path, const Schema& schema, const Options& options);

  // False at the end. Refuses a row that cannot be read.
  bool next();

  // The row's features as a Dataset holds them.
  std::span<const double> values() const { return values_; }
  const Row& row() const { return row_; }
  std::string_view text(std::size_t feature) const;

  // None where it is missing. Refuses a file without labels, and a label that is neither of the schema's classes.
  std::optional<std::uint8_t> label() const;

  const std::string& name() const { return file_.name(); }
  const Header& header() const { return match_.reader->header; }

  // Complete after the last row.
  std::vector<std::string> notices() const;

 private:
  // By exact spelling, and by folded spelling where that tells one level.
  struct Levels {
    std::unordered_map<std::string, double> exact;
    std::unordered_map<std::string, double> alike;
  };

  bool is_gap(std::string_view text) const;
  double read_numeric(std::size_t feature, std::string_view text) const;
  double read_category(std::size_t feature, std::string_view text) const;

  const Schema& schema_;
  TextFile file_;
  Match match_;
  std::vector<Levels> levels_;
  std::vector<std::string> missing_words_;
  std::vector<double> missing_numbers_;
  Row row_;
  std::vector<double> values_;
  Oddities gaps_;
  Oddities new_levels_;
};

}  // namespace skewbench::data
