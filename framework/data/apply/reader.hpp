// A spec applied to a later table: its rows as training would have read them, one at a time and in bounded memory.
#pragma once

#include <deque>
#include <map>
#include <set>
#include <variant>

#include "data/apply/levels.hpp"
#include "data/apply/matching.hpp"
#include "data/apply/shift.hpp"
#include "data/totals.hpp"

namespace skewbench::data {

// Counts the cells that are odd in one way, and remembers the first.
class OddCells {
 public:
  void add(std::size_t feature, std::size_t line, std::string_view text) {
    if (counts_.empty()) first_ = {feature, line, std::string(text)};
    ++counts_[feature];
  }

  // `Column "c" has {what} in 3 rows, first "x" on line 7; {consequence}.`, and the names of the other columns.
  void report(const TableSpec& spec, std::string code, std::string_view what, std::string_view consequence,
              core::Findings& findings) const;

 private:
  std::map<std::size_t, std::size_t> counts_;  // by feature
  std::tuple<std::size_t, std::size_t, std::string> first_;
};

class SpecReader {
 public:
  // The spec must outlive the reader. `options` come before its own. Refuses a file that lacks a feature.
  SpecReader(const std::filesystem::path& path, const TableSpec& spec, const Options& options);

  // For a table that is no file, and of which every row counts.
  SpecReader(const formats::TableOpener& open, const TableSpec& spec, const Options& options);

  // False at the end. Passes over a file's first row of units and last rows of totals. Refuses a row that cannot be
  // read, and at the end a table with a doubt that is not allowed.
  bool next();

  // For a caller that is about to write its first rows: if these raise a doubt, the whole table settles it now.
  void settle_doubts() const;

  // As `next`, but passes over the rows without a label or of weight 0. Refuses a table without labels, and a label of
  // no class.
  std::optional<std::uint8_t> next_label();

  // For a caller of `next` that wants every row. None for a row that `next_label` would pass over.
  std::optional<std::uint8_t> label();
  bool has_labels() const { return match_.label.has_value(); }

  // After either, the row's weight, from the column that the options or else the spec name; 1 if the table has neither.
  double weight() const { return weight_; }
  bool is_weighted() const { return match_.weights.has_value(); }

  // The row's features as a Dataset holds them, or `new_level`.
  std::span<const double> values() const { return values_; }
  const formats::Row& row() const { return row_; }
  std::size_t row_number() const { return rows_; }  // from 1
  formats::Field field(std::size_t k) const {
    return match_.features[k] ? row_[*match_.features[k]] : formats::Field{"0"};
  }

  const formats::TableSource& table() const { return *table_; }
  const std::string& name() const { return table_->name; }
  bool by_position() const { return match_.by_position; }

  // What did not fit the spec. Complete after the last row.
  core::Findings findings() const;

  bool stops = true;  // false leaves the doubts to the caller

  // If set, a class that training lacks gets the next label and is named here, where there are more than two.
  std::optional<Names> new_classes;

 private:
  std::optional<std::uint8_t> read_label();
  std::uint8_t add_class(std::string_view text);
  double read_weight() const;
  bool read_row();
  bool pull();
  bool holds_units();
  bool starts_totals();
  bool skip_last_totals();
  double read_level(std::size_t k);
  double read_number(std::size_t k);
  double read_dressed_number(std::size_t k, formats::CellParser& parser);

  const TableSpec& spec_;
  formats::TableOpener open_;
  Options options_;
  std::unique_ptr<formats::TableSource> table_;
  Match match_;
  std::vector<std::variant<formats::CellParser, Levels>> columns_;
  Levels classes_;
  core::Labels class_labels_;  // of each of those
  bool is_file_ = false;

  formats::Row row_;
  std::vector<double> values_;
  std::size_t rows_ = 0;
  OddCells gaps_;
  OddCells new_levels_;
  OddCells amounts_;
  OddCells codes_;
  ShiftCheck shift_;
  std::size_t unlabelled_ = 0;
  std::size_t first_unlabelled_ = 0;  // its line
  double weight_ = 1;
  std::size_t weightless_ = 0;
  std::size_t first_weightless_ = 0;

  // Only the last rows are totals, so one that looks like them makes the reader look ahead.
  formats::Record held_;  // the text of row_, where later rows have been read
  std::deque<formats::Record> ahead_;
  std::set<std::string, std::less<>> data_words_;  // for totals, which rows of data have started with
  ColumnSums sums_;
};

}  // namespace skewbench::data
