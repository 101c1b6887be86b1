// A table that stores numbers as numbers: a sheet, a data frame, or another program's file.
//
// Its rows stand end to end. Each has its line and its number of cells, in 32 bits each, and then its cells as doubles.
// A cell that is NaN holds the index of a word in its low 32 bits. Line 0 ends the rows.
#pragma once

#include <bit>
#include <cstdint>

#include "formats/input/raw_file.hpp"
#include "formats/table_source.hpp"

namespace skewbench::formats {

// Appends some of the bytes from `offset` on. False at the end.
using BlockReader = std::function<bool(std::string& bytes, std::size_t offset)>;
BlockReader blocks_of(const RawFile& file);

struct TypedTable {
  struct Word {
    std::string text;
    double stored = NAN;
  };

  static constexpr double missing = NAN;  // the first word

  // Gives the cell that stands for it.
  double add_word(std::string_view text, double stored = NAN);
  static double word_cell(std::size_t index) {
    return std::bit_cast<double>(std::bit_cast<std::uint64_t>(missing) | index);
  }

  std::string name;
  std::string format;  // for people
  core::Findings findings{};
  std::vector<Attribute> columns{};  // none for a sheet, whose names are among its rows
  std::vector<bool> single{};        // whether each of those has single precision
  std::vector<Word> words{Word()};
  BlockReader bytes{};
  std::size_t start = 0;  // of the rows, among those bytes
};

void write_row(Spool& rows, std::uint32_t line, std::span<const double> cells);

// Reads what python/_typed_table.py writes, and throws any refusal in it.
TypedTable read_typed_file(const std::string& name, const std::string& format, const BlockReader& bytes);

TypedTable read_through_python(const RawFile& file, const std::string& format, const std::string& sheet);

// Refuses a table whose text passes the limit.
TableOpener open_typed(TypedTable table, const ReadOptions& options, const Precedent& precedent);

// For a data frame that is scored in this process. The bytes must outlive the result.
TableOpener open_typed_bytes(const std::string& name, std::string_view bytes);

}  // namespace skewbench::formats
