// Every cell of a file in eight bytes, before any column has a type or a role.
// A table is read once into this form and then narrowed in place, so loading takes little more memory than the result.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <string>
#include <unordered_map>
#include <vector>

#include "data/records.hpp"

namespace skewbench::data {

// A cell is a number, or `gap`, or a word: a NaN whose payload is the word's code in its column.
inline constexpr double gap = std::numeric_limits<double>::quiet_NaN();
inline constexpr std::uint64_t word_tag = 0x7ffc'0000'0000'0000;

inline std::uint64_t bits_of(double cell) { return std::bit_cast<std::uint64_t>(cell); }
inline bool is_number(double cell) { return !std::isnan(cell); }
inline bool is_gap(double cell) { return bits_of(cell) == bits_of(gap); }
inline bool is_word(double cell) { return (bits_of(cell) & word_tag) == word_tag; }
inline double word_cell(std::uint64_t code) { return std::bit_cast<double>(word_tag | code); }
inline std::uint64_t code_of(double cell) { return bits_of(cell) & ~word_tag; }

// The same for equal rows.
std::uint64_t hash_cells(std::span<const double> cells);

// What the options ask of a column.
enum class Role { free, target, group, fold, dropped, categorical, numeric };

struct GridColumn {
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  Role role = Role::free;
  bool has_empty = false;
  bool verbatim = false;           // numbers are words too
  std::vector<std::string> words;  // by code; past limits::levels a code is a hash, and the word is not kept
  std::unordered_map<std::string, double, Hash, std::equal_to<>> known;  // the cell for each text that is no number
  std::vector<std::pair<double, std::string>> first_numbers;  // the first two as spelt, in case this is the label
};

class Grid {
 public:
  // Refuses options that name no column, or give one column two roles.
  Grid(Header file_header, const std::string& file, const Options& options);

  // Adds all the rows of a file with these columns.
  void append(const TextFile& file, RecordReader& reader);

  // Keeps the rows for which `keep` is true.
  void filter(const std::vector<bool>& keep);

  std::size_t rows() const { return origins.size(); }
  std::size_t width() const { return columns.size(); }
  double& at(std::size_t row, std::size_t column) { return cells[row * width() + column]; }
  double at(std::size_t row, std::size_t column) const { return cells[row * width() + column]; }
  const std::string& name(std::size_t column) const { return header.columns[column].name; }
  std::optional<std::size_t> column_with(Role role) const;

  std::string spelling(std::size_t column, double cell) const;

  // `file:line: column "name"`, to start a refusal.
  std::string place(std::size_t row, std::size_t column) const;

  // The column as it can be typed after a flag.
  std::string argument(std::size_t column) const;

  struct RowOrigin {
    std::uint32_t file;
    std::uint32_t line;
  };

  Header header;
  std::string source;  // names the whole in a refusal
  std::vector<std::string> files;
  std::vector<GridColumn> columns;
  std::vector<double> cells;  // row-major
  std::vector<RowOrigin> origins;

 private:
  void assign(const std::string& reference, Role role, std::string_view flag);
  void reserve(const TextFile& file);
  double read_cell(std::size_t column, std::string_view text);
  double read_word(std::size_t column, std::string_view text);
  std::string_view declared_level(std::size_t column, std::string_view text);

  std::vector<std::string> missing_words_;
  std::vector<double> missing_numbers_;
};

}  // namespace skewbench::data
