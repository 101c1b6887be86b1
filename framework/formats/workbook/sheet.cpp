// The cells of one sheet, and the strings that they share.
#include <utf8proc.h>

#include <array>
#include <charconv>
#include <unordered_map>

#include "core/error.hpp"
#include "core/text.hpp"
#include "formats/field.hpp"
#include "formats/layout/raw_rows.hpp"
#include "formats/limits.hpp"
#include "formats/workbook/workbook.hpp"
#include "formats/workbook/xml.hpp"

namespace skewbench::formats {
namespace {

constexpr std::size_t sheet_rows = 1 << 20;
constexpr std::size_t sheet_columns = 1 << 14;

// A character that XML cannot hold is written like _x000D_.
std::string without_escapes(std::string text) {
  for (std::size_t at = 0; (at = text.find("_x", at)) != std::string::npos && at + 7 <= text.size(); ++at) {
    std::uint16_t code = 0;
    const char* end = &text[at + 6];
    if (*end != '_' || std::from_chars(&text[at + 2], end, code, 16).ptr != end) continue;
    std::array<utf8proc_uint8_t, 4> bytes{};
    const auto size = utf8proc_encode_char(code >> 11 == 0x1b ? 0xfffd : code, bytes.data());  // no lone surrogate
    text.replace(at, 7, reinterpret_cast<const char*>(bytes.data()), size);
  }
  return text;
}

// A string comes in runs of one font each, and may be followed by its pronunciation.
class StringRuns {
 public:
  explicit StringRuns(const Archive& book) : book_(book) {}

  void open(const XmlTag& tag) { phonetic_ = phonetic_ || tag.name == "rPh"; }

  void close(std::string_view name, std::string_view text) {
    if (name == "rPh") phonetic_ = false;
    if (name == "t" && !phonetic_) text_ += text;
    if (text_.size() > limits::line_bytes) refuse_workbook(book_, "a cell passes the limit on a line's length");
  }

  std::string take() { return without_escapes(std::exchange(text_, {})); }

 private:
  const Archive& book_;
  std::string text_;
  bool phonetic_ = false;
};

double add_string(TypedTable& table, std::string_view text, double stored = NAN) {
  if (table.words.size() > limits::sheet_strings)
    throw core::Refusal("{}: this workbook passes the limit of {} different strings. Save the sheet as CSV.",
                        table.name, limits::sheet_strings);
  return table.add_word(text, stored);
}

void read_shared_strings(const Archive& book, const std::string& part, TypedTable& table) {
  StringRuns runs(book);
  read_xml(book, part, std::bind_front(&StringRuns::open, &runs), [&](std::string_view name, std::string_view text) {
    runs.close(name, text);
    if (name == "si") add_string(table, runs.take());
  });
}

class SheetReader {
 public:
  SheetReader(const Archive& book, const BookSettings& settings, TypedTable& table)
      : book_(book),
        settings_(settings),
        table_(table),
        shared_strings_(table.words.size() - 1),
        rows_(table.name),
        runs_(book) {}

  // A row or cell with no address follows the one before.
  void open(const XmlTag& tag) {
    if (tag.name == "c") {
      std::size_t column = 0;
      for (const char letter : tag["r"])
        if (letter >= 'A' && letter <= 'Z' && column <= sheet_columns) column = 26 * column + (letter - 'A' + 1);
      advance(column_, column, sheet_columns, "columns");
      type_ = tag["t"];
      style_ = read_count(tag["s"]).value_or(0);
      value_.clear();
      formula_ = false;
    } else if (tag.name == "row" && !finished_) {
      end_row();
      advance(row_, read_count(tag["r"]).value_or(0), sheet_rows, "rows");
      column_ = 0;
    } else {
      runs_.open(tag);
    }
  }

  void close(std::string_view name, std::string_view text) {
    if (name == "v")
      value_ = text;
    else if (name == "c")
      put_cell();
    else if (name == "f")
      formula_ = true;
    else if (name == "sheetData")
      finished_ = true;  // the anchor of a button is also called a row
    else
      runs_.close(name, text);
  }

  void finish() {
    end_row();
    write_row(rows_, 0, {});
    table_.bytes = blocks_of(rows_.finish());
    if (zero_formulas_.count > 0 && !any_computed_) {
      table_.words[zero_word_] = {};
      uncomputed_.add(zero_formulas_.first_line, zero_formulas_.count);
    }
    if (uncomputed_.count > 0)
      table_.findings.push_back(
          {"cells", fmt::format("No result is stored for {}, first in row {}, so each is read as missing. Open the "
                                "workbook in a spreadsheet and save it, to compute them.",
                                core::counted(uncomputed_.count, "formula"), uncomputed_.first_line)});
  }

 private:
  void advance(std::size_t& place, std::size_t given, std::size_t most, std::string_view noun) const {
    if (given != 0 && given <= place) refuse_workbook(book_, fmt::format("its {} are out of order", noun));
    place = given != 0 ? given : place + 1;
    if (place > most) refuse_workbook(book_, fmt::format("it passes a sheet's limit of {} {}", most, noun));
  }

  void put_cell() {
    if (type_ == "inlineStr") value_ += runs_.take();
    if (value_.empty() && formula_ && type_ != "str") uncomputed_.add(row_);
    if (value_.empty()) return;
    if (row_ == 0 || column_ == 0) refuse_workbook(book_, "a cell is in no row");
    cells_.resize(column_, TypedTable::missing);
    cells_.back() = formula_ && settings_.uncomputed ? formula_cell() : cell();
  }

  // A program that writes formulas and cannot compute them stores 0 for each. One other result shows that the zeros
  // are true, so they share a word that finish() may yet make missing.
  double formula_cell() {
    any_computed_ = any_computed_ || value_ != "0" || type_ == "s";
    if (any_computed_ || type_ == "b") return cell();
    if (zero_formulas_.count == 0) {
      zero_word_ = table_.words.size();
      add_string(table_, "0", 0);
    }
    zero_formulas_.add(row_);
    return TypedTable::word_cell(zero_word_);
  }

  double cell() {
    const bool numeric = type_.empty() || type_ == "n";
    if (const auto number = numeric ? core::parse_number(core::trim(value_)) : std::nullopt)
      return number_cell(*number);
    if (type_ == "e") return TypedTable::missing;
    if (type_ == "b") return text_cell(among(value_, {"1", "true"}) ? "TRUE" : "FALSE");
    if (type_ != "s") return text_cell(type_ == "str" ? without_escapes(value_) : value_);
    const std::size_t index = read_count(core::trim(value_)).value_or(SIZE_MAX);
    if (index >= shared_strings_) refuse_workbook(book_, fmt::format("row {} has lost a string", row_));
    return TypedTable::word_cell(index + 1);
  }

  double number_cell(double number) {
    const CellFormat format = style_ < settings_.formats.size() ? settings_.formats[style_] : CellFormat::number;
    if (format == CellFormat::number) return number;
    if (format == CellFormat::percentage) return text_cell(percentage_text(number), number);
    const std::optional<std::string> date = date_text(number, format, settings_.from_1904);
    return date ? text_cell(*date) : number;
  }

  double text_cell(const std::string& text, double stored = NAN) {
    const auto [entry, is_new] = (std::isnan(stored) ? texts_ : percentages_).try_emplace(text);
    if (is_new) entry->second = add_string(table_, text, stored);
    return entry->second;
  }

  void end_row() {
    if (cells_.empty()) return;
    width_ = std::max(width_, cells_.size());
    if ((row_ - 1) * width_ > limits::cells)
      throw core::Refusal(
          "{}: the cells reach row {} and column {}, past the limit of {} values. Give fewer rows or columns, or "
          "remove "
          "any stray cell.",
          table_.name, row_, width_, limits::cells);
    write_row(rows_, row_, cells_);
    cells_.clear();
  }

  const Archive& book_;
  const BookSettings& settings_;
  TypedTable& table_;
  std::size_t shared_strings_;
  std::unordered_map<std::string, double> texts_;  // the cell for each that is not shared
  std::unordered_map<std::string, double> percentages_;
  Spool rows_;
  std::vector<double> cells_;  // of the row at hand
  std::size_t width_ = 0;
  StringRuns runs_;
  bool finished_ = false;
  Skipped uncomputed_;
  Skipped zero_formulas_;
  std::size_t zero_word_ = 0;
  bool any_computed_ = false;

  // The cell at hand. Its place counts from 1.
  std::size_t row_ = 0;
  std::size_t column_ = 0;
  std::size_t style_ = 0;
  std::string type_;
  std::string value_;
  bool formula_ = false;
};

}  // namespace

bool has_values(const Archive& book, const std::string& part) {
  struct Found {};
  try {
    read_xml(book, part, [](const XmlTag& tag) {
      if (tag.name == "v" || tag.name == "is") throw Found();
    });
  } catch (const Found&) {
    return true;
  }
  return false;
}

void read_sheet(const Archive& book, const std::string& part, const std::string& strings_part,
                const BookSettings& settings, TypedTable& table) {
  if (!strings_part.empty()) read_shared_strings(book, strings_part, table);
  SheetReader reader(book, settings, table);
  read_xml(book, part, std::bind_front(&SheetReader::open, &reader), std::bind_front(&SheetReader::close, &reader));
  reader.finish();
}

}  // namespace skewbench::formats
