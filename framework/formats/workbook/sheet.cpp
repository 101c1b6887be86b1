// The cells of one sheet, and the strings that they share.
#include <utf8proc.h>

#include <array>
#include <charconv>

#include "core/error.hpp"
#include "core/text.hpp"
#include "formats/amount.hpp"
#include "formats/field.hpp"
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
class Runs {
 public:
  explicit Runs(const Archive& book) : book_(book) {}

  void open(const Tag& tag) { phonetic_ = phonetic_ || tag.name == "rPh"; }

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

class SheetReader {
 public:
  SheetReader(const Archive& book, const Shared& shared, bool decimal_comma)
      : book_(book),
        shared_(shared),
        writer_(book.file().name(), decimal_comma),
        runs_(book),
        decimal_comma_(decimal_comma) {}

  // A row or cell with no address follows the one before.
  void open(const Tag& tag) {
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

  Exported finish() {
    Exported table{writer_.finish(), ""};
    if (uncomputed_ > 0)
      table.findings.push_back(
          {"cells",
           fmt::format("No value is stored for {}, first in row {}, so each is read as missing. Open the workbook in a "
                       "spreadsheet and save it, to compute them.",
                       core::counted(uncomputed_, "formula"), first_uncomputed_)});
    if (!point_shown_ && !doubtful_.empty())
      table.findings.push_back(
          {"cells",
           fmt::format("Numbers stored as text, such as {}, are read with a decimal point. If it separates thousands, "
                       "give --decimal comma.",
                       doubtful_)});
    return table;
  }

 private:
  void advance(std::size_t& place, std::size_t given, std::size_t most, std::string_view noun) const {
    if (given != 0 && given <= place) refuse_workbook(book_, fmt::format("its {} are out of order", noun));
    place = given != 0 ? given : place + 1;
    if (place > most) refuse_workbook(book_, fmt::format("it passes a sheet's limit of {} {}", most, noun));
  }

  void put_cell() {
    if (type_ == "inlineStr") value_ += runs_.take();
    if (value_.empty() && formula_ && type_ != "str" && uncomputed_++ == 0) first_uncomputed_ = row_;
    if (value_.empty()) return;
    if (row_ == 0 || column_ == 0) refuse_workbook(book_, "a cell is in no row");
    writer_.go_to(row_ - 1);
    const bool numeric = type_.empty() || type_ == "n";
    if (const auto number = numeric ? core::parse_number(core::trim(value_)) : std::nullopt) return put_number(*number);
    if (type_ == "s") {
      const std::size_t index = read_count(core::trim(value_)).value_or(SIZE_MAX);
      if (index >= shared_.strings.size()) refuse_workbook(book_, fmt::format("row {} has lost a string", row_));
      return put_text(shared_.strings[index]);
    }
    if (type_ == "b") value_ = among(value_, {"1", "true"}) ? "TRUE" : "FALSE";
    put_text(type_ == "str" ? without_escapes(value_) : value_);
  }

  void put_text(std::string_view text) {
    if (!decimal_comma_ && text.find('.') != npos && is_any_number(text)) {
      point_shown_ = point_shown_ || !is_doubtful(text);
      if (doubtful_.empty()) doubtful_ = fmt::format("{} in row {}", shown(text), row_);
    }
    writer_.put_text(column_ - 1, text);
  }

  void put_number(double number) {
    const Shown format = style_ < shared_.styles.size() ? shared_.styles[style_] : Shown::number;
    if (format == Shown::percentage) return writer_.put_number(column_ - 1, percentage_text(number));
    if (const auto date = format == Shown::number ? std::nullopt : date_text(number, format, shared_.from_1904))
      return writer_.put_text(column_ - 1, *date);
    writer_.put_number(column_ - 1, core::format_number(number));
  }

  const Archive& book_;
  const Shared& shared_;
  TableWriter writer_;
  Runs runs_;
  bool decimal_comma_;
  bool point_shown_ = false;  // by a number that is stored as text
  std::string doubtful_;      // the first of those with a point
  bool finished_ = false;
  std::size_t uncomputed_ = 0;
  std::size_t first_uncomputed_ = 0;

  // The cell at hand. Its place counts from 1.
  std::size_t row_ = 0;
  std::size_t column_ = 0;
  std::size_t style_ = 0;
  std::string type_;
  std::string value_;
  bool formula_ = false;
};

}  // namespace

std::vector<std::string> read_shared_strings(const Archive& book, const std::string& part) {
  std::vector<std::string> strings;
  Runs runs(book);
  const auto close = [&](std::string_view name, std::string_view text) {
    runs.close(name, text);
    if (name == "si") strings.push_back(runs.take());
    if (strings.size() > limits::sheet_strings)
      throw core::Refusal("{}: this workbook passes the limit of {} different strings. Save the sheet as CSV.",
                          book.file().name(), limits::sheet_strings);
  };
  read_xml(
      book, part, [&](const Tag& tag) { runs.open(tag); }, close);
  return strings;
}

bool has_values(const Archive& book, const std::string& part) {
  struct Found {};
  try {
    read_xml(book, part, [](const Tag& tag) {
      if (tag.name == "v" || tag.name == "is") throw Found();
    });
  } catch (const Found&) {
    return true;
  }
  return false;
}

Exported export_sheet(const Archive& book, const std::string& part, const Shared& shared, bool decimal_comma) {
  SheetReader reader(book, shared, decimal_comma);
  read_xml(book, part, std::bind_front(&SheetReader::open, &reader), std::bind_front(&SheetReader::close, &reader));
  return reader.finish();
}

}  // namespace skewbench::formats
