// Delimited text: CSV, TSV and columns set apart by blanks.
#include <algorithm>
#include <utility>

#include "core/error.hpp"
#include "core/text.hpp"
#include "formats/delimited/sample.hpp"
#include "formats/delimited/tokenizer.hpp"

namespace skewbench::formats {
namespace {

constexpr std::size_t longest_footer = 30;  // lines

std::string format_name(char separator) {
  for (const char* name : {"comma", "semicolon", "tab", "space"})
    if (separator_named(name) == separator) return fmt::format("{}-separated text", name);
  return fmt::format("text separated by {}", separator);
}

class DelimitedReader : public TextSource {
 public:
  DelimitedReader(const TextFile& file, const Sample& sample, Layout layout)
      : TextSource(file),
        tokenizer_(file, sample.separator,
                   layout.first_row == 0 ? sample.skipped : sample.rows[layout.first_row - 1].last_line),
        sample_(sample),
        names_(std::move(layout.names)),
        from_top_(layout.first_row == 0) {
    findings = std::move(layout.findings);
    header.format = format_name(sample.separator);
    header.named = layout.named;
    header.separator = sample.separator;
    for (const std::string& text : names_) header.columns.push_back({text});
    // pandas leaves its index unnamed, and calls it "Unnamed: 0" on reading it back.
    for (std::size_t j = 0; layout.named && j < names_.size(); ++j)
      if ((j == 0 && names_[j].empty()) || names_[j].starts_with("Unnamed: 0"))
        header.columns[j].type = ColumnType::index;
    std::erase(names_, "");
  }

  bool next(Row& row) override {
    const std::size_t width = header.columns.size();
    while (tokenizer_.next(row)) {
      if (std::exchange(from_top_, false)) tokenizer_.comments = tokenizer_.blank_lines = {};
      const std::size_t found = row.fields.size();
      while (row.fields.size() > width && row.fields.back().empty()) row.fields.pop_back();
      if (repeats_header(row))
        throw core::Refusal("{}:{}: the header appears again, as when two files are joined. Remove this line.", name,
                            row.line);
      if (is_comment(row)) {
        tokenizer_.comments.add(row.line);
      } else if (rows_ > 0 && row.fields.size() != width &&
                 sample_.is_prose(row.copy().fields)) {  // unless a row follows
        if (!footer_) footer_ = row.copy();
        if (row.line >= footer_->line + longest_footer) refuse_ragged(footer_->line, footer_->fields.size());
      } else {
        if (footer_) refuse_ragged(footer_->line, footer_->fields.size());
        ++rows_;
        if (row.fields.size() != width) refuse_ragged(row.line, found);
        if (tokenizer_.lines().number() != row.line) check_quotes(row);
        marked_data_ = marked_data_ || (!sample_.is_numeric(0) && comment_mark(row.fields[0]) > 0);
        return true;
      }
    }
    return finish();
  }

  std::size_t count_rows(std::size_t most) const override {
    std::size_t count = 0;
    std::string_view line;
    for (Lines lines = tokenizer_.lines(); count <= most && lines.next(line);) count += line.empty() ? 0 : 1;
    return count;
  }

 private:
  // What only the table's shape shows to be a comment: a marked line that is no row, or a row put out of use.
  bool is_comment(const Row& row) const {
    const std::string_view first = row.fields[0];
    const bool fits = row.fields.size() == header.columns.size();
    const auto alone = [&] { return std::ranges::all_of(std::span(row.fields).subspan(1), &std::string_view::empty); };
    const std::size_t mark = comment_mark(first);
    if (mark == 0)
      return fits && row.fields.size() > 2 && sample_.is_numeric(0) && alone() && sample_.is_prose(row.copy().fields);
    if (marked_data_ || is_missing(first)) return false;
    return !fits || (sample_.is_numeric(0) &&
                     (is_any_number(first.substr(mark)) || std::ranges::none_of(row.fields, is_any_number)));
  }

  void report(const Skipped& skipped, std::string_view noun, std::string_view remark) {
    if (skipped.count > 0)
      findings.push_back({"layout", fmt::format("Skipped {}{}, the first on line {}.",
                                                core::counted(skipped.count, noun), remark, skipped.first_line)});
  }

  bool finish() {
    report(tokenizer_.comments, "comment line", " among the rows");
    report(tokenizer_.empty_rows, "row", " with nothing in any field");
    // With one column, that is how a missing value looks.
    if (header.columns.size() == 1) report(tokenizer_.blank_lines, "blank line", "");
    if (footer_)
      findings.push_back({"layout", fmt::format("The table ends above line {}; the text from there on is skipped ({}).",
                                                footer_->line, shown(footer_->fields[0]))});
    return false;
  }

  bool repeats_header(const Row& row) const {
    return names_.size() > 1 && row.fields.size() >= names_.size() &&
           std::equal(names_.rbegin(), names_.rend(), row.fields.rbegin()) &&
           !std::ranges::all_of(names_, is_any_number);
  }

  [[noreturn]] void refuse_ragged(std::size_t line, std::size_t found) const {
    const std::size_t width = header.columns.size();
    const char* advice = found < width ? "Complete the row or remove it; a missing value still needs its separator."
                         : header.separator == ','
                             ? "A value with a comma in it, such as a decimal comma, must be in double quotes."
                             : "A value with the separator in it must be in double quotes.";
    throw core::Refusal(
        "{}:{}: this row has {}, where the table has {}. {}{}", name, line, core::counted(found, "field"),
        core::counted(width, "column"), advice,
        rows_ > 1 || footer_ ? "" : " If the table's start is misjudged, give --skip LINES or --separator.");
  }

  // Two stray quotes would make one field of all the rows between them.
  void check_quotes(const Row& row) const {
    for (const std::string_view field : row.fields) {
      const auto breaks = static_cast<std::size_t>(std::ranges::count(field, '\n'));
      const auto separators = static_cast<std::size_t>(std::ranges::count(field, header.separator));
      if (breaks > 0 && separators > 2 && separators == breaks * (row.fields.size() - 1) && header.separator != ' ' &&
          std::ranges::any_of(core::split(field, header.separator), is_any_number))
        throw core::Refusal("{}:{}: a quote opens on this line and takes in whole rows. Close it, or remove it.", name,
                            row.line);
    }
  }

  Tokenizer tokenizer_;
  Sample sample_;
  std::vector<std::string> names_;  // as the file has them
  bool from_top_;                   // nothing is read yet, and what comes before the first row is above the table
  bool marked_data_ = false;        // values in the first column start like comments, as #ff0000 does
  std::size_t rows_ = 0;
  std::optional<Record> footer_;
};

}  // namespace

std::unique_ptr<TableSource> open_delimited(const TextFile& file, const ReadOptions& options,
                                            const Precedent& precedent) {
  const Sample sample = take_sample(file, options, precedent);
  if (sample.rows.empty()) throw core::Refusal("{}: the file is empty: it has no rows. Export it again.", file.name());
  Layout layout = find_layout(sample, options.header, precedent);
  return std::make_unique<DelimitedReader>(file, sample, std::move(layout));
}

std::vector<Record> read_records(const std::filesystem::path& file) {
  const TextFile text(file);
  const Sample sample = take_sample(text, {}, {});
  Tokenizer tokenizer(text, sample.separator, sample.skipped);
  std::vector<Record> records;
  for (Row row; tokenizer.next(row);) {
    records.push_back(row.copy());
    if (row.fields.size() != records[0].fields.size())
      throw core::Refusal("{}:{}: this row has {}, where the header has {}. Correct the row.", text.name(), row.line,
                          core::counted(row.fields.size(), "field"), records[0].fields.size());
  }
  if (records.empty()) throw core::Refusal("{}: the file is empty. It needs a header and rows.", text.name());
  return records;
}

}  // namespace skewbench::formats
