#include "formats/typed/typed_table.hpp"

#include <fmt/compile.h>

#include <array>
#include <charconv>
#include <cstring>

#include "core/error.hpp"
#include "core/text.hpp"
#include "formats/input/signatures.hpp"
#include "formats/layout/raw_rows.hpp"

namespace skewbench::formats {
namespace {

std::size_t word_index(double cell) { return std::bit_cast<std::uint64_t>(cell) & UINT32_MAX; }

[[noreturn]] void refuse_typed(const TypedTable& table) { refuse_damaged(table.name, "table", "its cells are broken"); }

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
    std::memcpy(&value, take(sizeof value).data(), sizeof value);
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

// A table, and the part of it that holds anything.
struct MeasuredTable : TypedTable {
  explicit MeasuredTable(TypedTable table) : TypedTable(std::move(table)) {
    std::size_t text_size = 0;
    std::vector<double> cells;
    for (TypedBytes pass(*this); pass.take_row(cells) != 0; ++rows) {
      for (std::size_t j = 0; j < cells.size(); ++j) {
        if (std::isnan(cells[j])) {
          if (word_index(cells[j]) >= words.size()) refuse_typed(*this);
          const std::size_t length = words[word_index(cells[j])].text.size();
          text_size += length;
          if (length == 0) continue;
        }
        first_column = std::min(first_column, j);
        end_column = std::max(end_column, j + 1);
      }
    }
    check_copy_size(name, text_size);
    if (!columns.empty()) std::tie(first_column, end_column) = std::pair(0, columns.size());
    first_column = std::min(first_column, end_column);
    single.resize(end_column);
  }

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
    if (std::isnan(cell)) {
      const TypedTable::Word& word = table_->words.at(word_index(cell));
      return {word.text, word.stored};
    }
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
  if (!measured->columns.empty()) return [open] { return open(0); };
  return [=] { return find_table(open, read_count(options.skip).value_or(0), options.header, precedent); };
}

TableOpener open_typed_bytes(const std::string& name, std::string_view bytes) {
  const auto read_block = [bytes](std::string& buffer, std::size_t offset) {
    buffer += bytes.substr(offset, block_size);
    return offset < bytes.size();
  };
  return open_typed(read_typed_file(name, "data frame", read_block), {}, {});
}

}  // namespace skewbench::formats
