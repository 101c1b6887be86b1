// A file of any format as a header and a stream of rows, in bounded memory.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "core/finding.hpp"
#include "formats/field.hpp"

namespace skewbench::formats {

// An empty member is worked out from the content.
struct ReadOptions {
  std::string separator;  // one character, or "comma", "semicolon", "tab" or "space"
  std::string decimal;    // "point" or "comma"
  std::string header;     // "yes" or "no"
  std::string skip;       // a number of lines
  std::string encoding;   // a name that iconv knows
  std::string sheet;      // of a workbook, or an archive's member
};

// What an earlier file of the same kind showed. It settles what a few rows are too little to guess from, and
// the decimal mark is then left to the caller.
struct Precedent {
  std::unordered_set<std::string> names;  // that a header must have, each as its name_key
  std::unordered_set<std::string> words;  // that rows of data hold
  std::vector<std::size_t> widths;        // that a table without a header may have
  char separator = 0;
  bool named = true;
  bool sparse = false;
};

enum class ColumnType {
  undeclared,
  number,
  category,  // even where its values look like numbers
  text,      // a string or a date
  index,     // the unnamed first column of a data frame
  unused,    // an output, or not among KEEL's @inputs
};

struct Attribute {
  std::string name;  // unique, and "column N" where the file gives none
  ColumnType type = ColumnType::undeclared;
  std::vector<std::string> levels{};  // the values that a category may take, if they are declared
  std::string date_order{};           // such as "dmy", if it is declared
};

struct Header {
  std::string format;  // for people: "ARFF", "comma-separated text"
  std::vector<Attribute> columns;
  std::vector<std::size_t> outputs;  // the declared label; some KEEL files have several
  bool named = true;                 // false for delimited text without a header row
  bool open_ended = false;           // LIBSVM: a feature that the file never mentions is 0
  std::size_t first_index = 0;       // LIBSVM: the lowest that it does mention
  bool typed = false;                // it stores numbers as numbers: a workbook, a data frame or what Python reads
  char separator = 0;                // of delimited text
  Notation notation;

  std::vector<std::string> names() const;

  // By exact name, then in any letter case.
  std::optional<std::size_t> find(std::string_view name) const;

  // By name, or else by number from 1. Refuses what is neither, naming `file` and `flag`.
  std::size_t column(std::string_view reference, std::string_view file, std::string_view flag) const;
};

// What was passed over between a row and the row or the names above it.
struct Passed {
  std::size_t lines = 0;       // blank lines, comments and a row of units
  std::size_t empty_rows = 0;  // with all their fields empty; also set after the last row
};

struct Record;

struct Row {
  std::size_t line = 0;                    // where it starts, from 1
  std::vector<std::string_view> fields{};  // UTF-8 without quotes or padding; valid until the next row is read
  std::vector<double> stored{};            // each field's Field::stored; empty unless the source is typed
  Passed passed{};

  Field operator[](std::size_t column) const { return {fields[column], stored.empty() ? NAN : stored[column]}; }
  Record copy() const;
};

// A row that owns its text.
struct Record {
  std::size_t line = 0;
  std::vector<std::string> fields{};
  std::vector<double> stored{};
  Passed passed{};

  Row view() const { return {line, {fields.begin(), fields.end()}, stored, passed}; }
};

inline Record Row::copy() const { return {line, {fields.begin(), fields.end()}, stored, passed}; }

class TableSource;
using TableOpener = std::function<std::unique_ptr<TableSource>()>;

class TableSource {
 public:
  virtual ~TableSource() = default;

  // Gives one field for each column, or refuses the row. False at the end.
  virtual bool next(Row& row) = 0;

  // No fewer than there are, and without reading them. Counting may stop once it passes `most`.
  virtual std::size_t count_rows(std::size_t most) const = 0;

  std::string name;  // of the file, to start a refusal
  Header header;
  core::Findings findings;  // complete after the last row
};

// Each call of the result starts at the first row, even of a pipe. The content decides the format.
TableOpener open_table(const std::filesystem::path& path, const ReadOptions& options, const Precedent& precedent = {});

// The character that a value of --separator stands for.
std::optional<char> separator_named(std::string_view name);

// The rows of a small, regular CSV file, header first.
std::vector<Record> read_records(const std::filesystem::path& file);

}  // namespace skewbench::formats
