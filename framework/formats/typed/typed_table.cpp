#include "formats/typed/typed_table.hpp"

#include <fmt/compile.h>

#include <array>
#include <charconv>
#include <cstring>
#include <unordered_map>

#include "core/error.hpp"
#include "core/text.hpp"
#include "formats/input/signatures.hpp"
#include "formats/layout/raw_rows.hpp"

namespace skewbench::formats {
namespace {

[[noreturn]] void refuse_typed(const TypedTable& table) {
  refuse_damaged(table.name, "table", "its values are broken");
}

// One pass over a table's bytes.
class TypedBytes {
 public:
  explicit TypedBytes(const TypedTable& table) : table_(table), end_(table.start) {}

  std::size_t offset() const { return end_ - (buffer_.size() - used_); }

  // Valid until the next call.
  std::string_view take(std::size_t size) {
    while (buffer_.size() - used_ < size) {
      buffer_.erase(0, std::exchange(used_, 0));
      const std::size_t before = buffer_.size();
      if (!table_.bytes(buffer_, end_)) refuse_typed(table_);
      end_ += buffer_.size() - before;
    }
    return std::string_view(buffer_).substr(std::exchange(used_, used_ + size), size);
  }

  template <class Value>
  Value take() {
    Value value{};
    take(sizeof value).copy(reinterpret_cast<char*>(&value), sizeof value);
    return value;
  }

  // Gives the row's line, or 0 after the last.
  std::size_t take_row(std::vector<double>& cells) {
    const auto [line, count] = take<std::array<std::uint32_t, 2>>();
    const std::string_view bytes = take(count * sizeof(double));
    cells.resize(count);
    std::ranges::copy(bytes, reinterpret_cast<char*>(cells.data()));
    return line;
  }

 private:
  const TypedTable& table_;
  std::string buffer_;
  std::size_t used_ = 0;  // of the buffer
  std::size_t end_;       // the offset after the buffer
};

// Whether a column's texts are codes: they repeat, and two of them, such as 250.1 and 250.10, would be one number.
class CodeEvidence {
 public:
  void add_number() { ++numbers_; }

  void add_text(std::string_view text) {
    ++texts_;
    if (!is_digit(text[0]) || spellings_.size() > limits::words) return;
    const std::optional<double> number = read_number(text);
    if (!number) return;
    const std::string_view first = spellings_.try_emplace(*number, text).first->second;
    if (first != text && pair_.empty()) pair_ = fmt::format("{} and {}", shown(first), shown(text));
  }

  // Two such texts, or nothing if the column holds no codes.
  std::string example() const {
    const bool repeat = spellings_.size() <= limits::words && 2 * spellings_.size() < texts_;
    return repeat && texts_ > numbers_ ? pair_ : "";
  }

 private:
  std::size_t numbers_ = 0;
  std::size_t texts_ = 0;
  std::unordered_map<double, std::string_view> spellings_;  // the first of each number
  std::string pair_;
};

// A table, and the part of it that holds anything.
struct MeasuredTable : TypedTable {
  explicit MeasuredTable(TypedTable table) : TypedTable(std::move(table)) {
    std::size_t text_size = 0;
    std::vector<double> cells;
    std::vector<CodeEvidence> evidence(columns.size());
    for (TypedBytes pass(*this); pass.take_row(cells) != 0; ++rows) {
      if (cells.size() > evidence.size()) evidence.resize(cells.size());
      for (std::size_t j = 0; j < cells.size(); ++j) {
        const Word* word = word_of(cells[j]);
        if (word != nullptr && word->text.empty()) continue;
        if (word != nullptr) text_size += word->text.size();
        if (word != nullptr && std::isnan(word->stored))
          evidence[j].add_text(word->text);
        else
          evidence[j].add_number();
        first_column = std::min(first_column, j);
        end_column = std::max(end_column, j + 1);
      }
      check_copy_size(name, text_size);
    }
    if (!columns.empty()) std::tie(first_column, end_column) = std::pair(0, columns.size());
    first_column = std::min(first_column, end_column);
    single.resize(end_column);
    for (std::size_t j = first_column; j < end_column; ++j) codes.push_back(evidence[j].example());
  }

  // Null for a plain number.
  const Word* word_of(double cell) const {
    if (!std::isnan(cell)) return nullptr;
    const std::size_t index = std::bit_cast<std::uint64_t>(cell) & UINT32_MAX;
    if (index >= words.size()) refuse_typed(*this);
    return &words[index];
  }

  void declare_codes(TableSource& source) const {
    for (std::size_t j = 0; j < std::min(codes.size(), source.header.columns.size()); ++j) {
      Attribute& column = source.header.columns[j];
      if (codes[j].empty() || column.type == ColumnType::category) continue;
      column.type = ColumnType::category;
      source.findings.push_back({"cells",
                                 fmt::format("Column {} is kept as text, since {} would be one number. If they are, "
                                             "name it after --numeric.",
                                             shown(column.name), codes[j]),
                                 {column.name}});
    }
  }

  std::vector<std::string> codes;  // each column's CodeEvidence::example
  std::size_t rows = 0;
  std::size_t first_column = SIZE_MAX;
  std::size_t end_column = 0;
};

class TypedRows : public RawRows {
 public:
  TypedRows(std::shared_ptr<const MeasuredTable> table, std::size_t skipped)
      : table_(std::move(table)), bytes_(*table_), digits_(table_->end_column), line_(skipped) {
    name = table_->name;
    findings = table_->findings;
    header.format = table_->format;
    header.columns = table_->columns;
    header.typed = true;
  }

  bool next(Row& row) override {
    const bool is_sheet = header.columns.empty();
    while (taken_ < table_->rows) {
      ++taken_;
      row.line = bytes_.take_row(cells_);
      if (row.line <= line_) continue;
      fill(row);
      if (is_sheet && std::ranges::all_of(row.fields, &std::string_view::empty)) continue;
      while (++line_ < row.line) (row.fields.size() > 1 ? empty_rows : blank_lines).add(line_);
      return true;
    }
    return false;
  }

  std::size_t count_rows(std::size_t /*most*/) const override { return table_->rows; }
  std::size_t last_line() const override { return line_; }

 private:
  using Digits = std::array<char, 32>;  // the shortest text that gives a double back has at most 24 characters

  void fill(Row& row) {
    cells_.resize(table_->end_column, TypedTable::missing);
    row.fields.clear();
    row.stored.clear();
    for (std::size_t j = table_->first_column; j < cells_.size(); ++j) {
      const Field field = field_at(j);
      row.fields.push_back(field.text);
      row.stored.push_back(field.stored);
    }
  }

  Field field_at(std::size_t column) {
    double cell = cells_[column];
    if (const TypedTable::Word* word = table_->word_of(cell)) return {word->text, word->stored};
    char* start = digits_[column].data();
    if (!table_->single[column]) return {{start, fmt::format_to(start, FMT_COMPILE("{}"), cell)}, cell};
    // As its shortest decimal, which is what a CSV file would hold.
    char* end = fmt::format_to(start, FMT_COMPILE("{}"), static_cast<float>(cell));
    std::from_chars(start, end, cell);
    return {{start, end}, cell};
  }

  std::shared_ptr<const MeasuredTable> table_;
  TypedBytes bytes_;
  std::vector<double> cells_;
  std::vector<Digits> digits_;
  std::size_t taken_ = 0;
  std::size_t line_;
};

}  // namespace

BlockReader blocks_of(const RawFile& file) {
  return [file](std::string& bytes, std::size_t offset) { return file.read_block(bytes, offset); };
}

// Spelt as it would come out of delimited text, so that a model takes it from either.
double TypedTable::add_word(std::string_view text, double stored) {
  text = unguarded(strip(text));
  std::string& kept = words.emplace_back(Word{"", stored}).text;
  for (std::size_t end = 0; (end = text.find('\r')) != npos; text.remove_prefix(end + 1))
    kept.append(text.substr(0, end)) += text.substr(end).starts_with("\r\n") ? "" : "\n";
  kept += text;
  return word_cell(words.size() - 1);
}

void write_row(Spool& rows, std::uint32_t line, std::span<const double> cells) {
  const std::array start{line, static_cast<std::uint32_t>(cells.size())};
  rows.write({reinterpret_cast<const char*>(start.data()), sizeof start});
  rows.write({reinterpret_cast<const char*>(cells.data()), cells.size_bytes()});
}

TypedTable read_typed_file(const std::string& name, const std::string& format, const BlockReader& bytes) {
  TypedTable table{.name = name, .format = format, .bytes = bytes};
  TypedBytes pass(table);
  if (pass.take(typed_signature.size()) != typed_signature) refuse_typed(table);
  for (char kind = 0; (kind = pass.take<char>()) != 'r';) {
    const auto stored = pass.take<double>();
    const std::string_view text = pass.take(pass.take<std::uint32_t>());
    if (kind == 'w') {
      table.add_word(text, stored);
    } else if (kind == 'n') {
      table.findings.push_back({"format", core::printable(text)});
    } else if (kind == 'e') {
      throw core::Refusal("{}: {}", name, core::printable(text));
    } else {
      table.columns.push_back({std::string(strip(text)), kind == 'c' ? ColumnType::category : ColumnType::undeclared});
      table.single.push_back(kind == 'f');
    }
  }
  table.start = pass.offset();
  return table;
}

TableOpener open_typed(TypedTable table, const ReadOptions& options, const Precedent& precedent) {
  const auto measured = std::make_shared<const MeasuredTable>(std::move(table));
  const RawRowsOpener open = [measured](std::size_t skipped) { return std::make_unique<TypedRows>(measured, skipped); };
  return [=] {
    std::unique_ptr<TableSource> source =
        measured->columns.empty() ? find_table(open, read_count(options.skip).value_or(0), options.header, precedent)
                                  : open(0);
    if (precedent.widths.empty()) measured->declare_codes(*source);  // otherwise training has settled the kinds
    return source;
  };
}

TableOpener open_typed_bytes(const std::string& name, std::string_view bytes) {
  const auto read_block = [bytes](std::string& buffer, std::size_t offset) {
    buffer += bytes.substr(offset, block_size);
    return offset < bytes.size();
  };
  const auto table = std::make_shared<const MeasuredTable>(read_typed_file(name, "data frame", read_block));
  return [table] { return std::make_unique<TypedRows>(table, 0); };
}

}  // namespace skewbench::formats
