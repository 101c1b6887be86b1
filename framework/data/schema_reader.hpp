// The rows of a file as a model's schema reads them, one at a time and in bounded memory.
#pragma once

#include <deque>
#include <set>

#include "data/schema.hpp"
#include "data/totals.hpp"
#include "formats/cell_parser.hpp"

namespace skewbench::data {

// Counts the cells that are odd in one way, and remembers the first in each feature.
class OddCells {
 public:
  explicit OddCells(const Schema& schema) : schema_(schema), counts_(schema.features.size()), firsts_(counts_.size()) {}

  void add(std::size_t feature, std::size_t line, std::string_view text);

  // `Column "c" has {what} in 3 rows, first "x" on line 7; {consequence}.`, for the first few columns.
  void report(std::string_view what, std::string_view consequence, core::Findings& findings) const;

 private:
  const Schema& schema_;
  std::vector<std::size_t> counts_;
  std::vector<std::string> firsts_;
};

class SchemaReader {
 public:
  static constexpr double new_level = -1;

  // The schema must outlive the reader. `options` come before the schema's own. Refuses a file that lacks a feature.
  SchemaReader(const std::filesystem::path& path, const Schema& schema, const Options& options);

  // For a table that is no file, and of which every row counts.
  SchemaReader(const formats::TableOpener& open, const Schema& schema, const Options& options);

  // False at the end. Passes over a file's first row of units and last rows of totals. Refuses a row that cannot be
  // read.
  bool next();

  // The row's features as a Dataset holds them.
  std::span<const double> values() const { return values_; }
  const formats::Row& row() const { return row_; }
  std::string_view text(std::size_t k) const { return match_.features[k] ? row_.fields[*match_.features[k]] : "0"; }

  // None where it is missing. Refuses a file without labels, and a label that is neither of the schema's classes.
  std::optional<std::uint8_t> label();

  const std::string& name() const { return table_->name; }
  const formats::Header& header() const { return table_->header; }

  // Complete after the last row.
  core::Findings findings() const;

 private:
  struct KnownColumn {
    formats::CellParser parser;
    std::size_t levels = 0;                         // the parser's first words
    std::unordered_map<std::string, double> alike;  // the level for each folded text that tells one

    std::optional<std::uint32_t> gap_level;

    double read_level(std::string_view field);
  };

  bool pull();
  bool holds_units();
  bool starts_totals();
  bool skip_last_totals();
  double read_number(std::size_t feature);

  const Schema& schema_;
  std::unique_ptr<formats::TableSource> table_;
  Match match_;
  std::vector<KnownColumn> columns_;  // the features, and then the label
  formats::Row row_;
  std::vector<double> values_;
  OddCells gaps_;
  OddCells new_levels_;
  OddCells amounts_;
  bool is_file_ = false;
  std::size_t rows_ = 0;
  formats::Record held_;  // the text of row_, where later rows have been read
  std::deque<formats::Record> ahead_;
  std::set<std::string, std::less<>> data_words_;  // for totals, which rows of data have started with
  ColumnSums sums_;
};

}  // namespace skewbench::data
