// Delimited text: CSV, TSV and columns set apart by blanks.
#include <algorithm>
#include <utility>

#include "core/error.hpp"
#include "core/text.hpp"
#include "data/layout.hpp"
#include "data/records.hpp"
#include "data/spelling.hpp"
#include "data/splitter.hpp"

namespace skewbench::data {
namespace {

constexpr std::size_t longest_footer = 30;  // lines

std::string format_name(char separator) {
  switch (separator) {
    case ',':
      return "comma-separated text";
    case ';':
      return "semicolon-separated text";
    case '\t':
      return "tab-separated text";
    case ' ':
      return "space-separated text";
    default:
      return fmt::format("text separated by {}", separator);
  }
}

class DelimitedReader : public RecordReader {
 public:
  DelimitedReader(const TextFile& file, const Sample& sample, Layout layout)
      : file_(file),
        separator_(sample.separator),
        splitter_(file, separator_,
                  layout.first_row == 0 ? sample.skipped : sample.rows[layout.first_row - 1].last_line),
        numeric_(sample),
        names_(std::move(layout.names)),
        from_top_(layout.first_row == 0) {
    notices = std::move(layout.notices);
    header.format = format_name(separator_);
    header.named = layout.named;
    header.separator = separator_;
    for (const std::string& name : names_) header.columns.push_back({name});
    // pandas leaves its index unnamed, and calls it "Unnamed: 0" on reading it back.
    for (std::size_t j = 0; layout.named && j < names_.size(); ++j)
      if ((j == 0 && names_[j].empty()) || names_[j].starts_with("Unnamed: 0")) header.columns[j].kind = Kind::index;
    std::erase(names_, "");
  }

  bool next(Row& row) override {
    const std::size_t width = header.columns.size();
    while (splitter_.next(row)) {
      if (std::exchange(from_top_, false)) splitter_.comments = splitter_.blank_lines = {};
      const std::size_t found = row.fields.size();
      while (row.fields.size() > width && row.fields.back().empty()) row.fields.pop_back();
      if (repeats_header(row))
        throw core::Refusal("{}:{}: the header appears again, as when two files are joined. Remove this line.",
                            file_.name(), row.line);
      if (is_comment(row)) {
        splitter_.comments.add(row.line);
      } else if (is_footer(row)) {
        if (!footer_) footer_ = {row.line, found, std::string(row.fields[0])};
        if (row.line >= footer_->line + longest_footer) refuse_ragged(footer_->line, footer_->fields);
      } else {
        if (footer_) refuse_ragged(footer_->line, footer_->fields);
        ++rows_;
        if (row.fields.size() != width) refuse_ragged(row.line, found);
        if (splitter_.lines().number() != row.line) check_quotes(row);
        marked_data_ = marked_data_ || (!numeric_.has(0) && comment_mark(row.fields[0]) > 0);
        return true;
      }
    }
    return finish();
  }

 private:
  // What only the table's shape shows to be a comment: a marked line that is no row, or a row put out of use.
  bool is_comment(const Row& row) const {
    const std::string_view first = row.fields[0];
    const bool fits = row.fields.size() == header.columns.size();
    const auto alone = [&] { return std::ranges::all_of(std::span(row.fields).subspan(1), &std::string_view::empty); };
    const std::size_t mark = comment_mark(first);
    if (mark == 0) return fits && row.fields.size() > 2 && numeric_.has(0) && alone() && is_prose(row);
    if (marked_data_ || is_missing(first)) return false;
    return !fits ||
           (numeric_.has(0) && (is_any_number(first.substr(mark)) || std::ranges::none_of(row.fields, is_any_number)));
  }

  // It is one only if no row follows.
  bool is_footer(const Row& row) const {
    return rows_ > 0 && row.fields.size() != header.columns.size() && is_prose(row);
  }

  bool is_prose(const Row& row) const { return numeric_.is_prose({row.fields.begin(), row.fields.end()}); }

  void report(const Skipped& skipped, std::string_view noun, std::string_view remark) {
    if (skipped.count > 0)
      notices.push_back(fmt::format("Skipped {}{}, the first on line {}.", core::counted(skipped.count, noun), remark,
                                    skipped.first_line));
  }

  bool finish() {
    report(splitter_.comments, "comment line", " among the rows");
    report(splitter_.empty_rows, "row", " with nothing in any field");
    // With one column, that is how a missing value looks.
    if (header.columns.size() == 1) report(splitter_.blank_lines, "blank line", "");
    if (footer_)
      notices.push_back(fmt::format("The table ends above line {}; the text from there on is skipped ({}).",
                                    footer_->line, shown(footer_->start)));
    if (splitter_.lines().met_windows_1252())
      notices.emplace_back("The text is not UTF-8, and is read as Windows-1252. If it looks wrong, give --encoding.");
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
                         : separator_ == ','
                             ? "A value with a comma in it, such as a decimal comma, must be in double quotes."
                             : "A value with the separator in it must be in double quotes.";
    throw core::Refusal(
        "{}:{}: this row has {}, where the table has {}. {}{}", file_.name(), line, core::counted(found, "field"),
        core::counted(width, "column"), advice,
        rows_ > 1 || footer_ ? "" : " If the table's start is misjudged, give --skip LINES or --separator.");
  }

  // Two stray quotes would make one field of all the rows between them.
  void check_quotes(const Row& row) const {
    for (const std::string_view field : row.fields) {
      const auto breaks = static_cast<std::size_t>(std::ranges::count(field, '\n'));
      const auto separators = static_cast<std::size_t>(std::ranges::count(field, separator_));
      if (breaks > 0 && separators > 2 && separators == breaks * (row.fields.size() - 1) && separator_ != ' ' &&
          std::ranges::any_of(core::split(field, separator_), is_any_number))
        throw core::Refusal("{}:{}: a quote opens on this line and takes in whole rows. Close it, or remove it.",
                            file_.name(), row.line);
    }
  }

  struct Footer {
    std::size_t line;
    std::size_t fields;
    std::string start;
  };

  const TextFile& file_;
  char separator_;
  Splitter splitter_;
  NumericColumns numeric_;
  std::vector<std::string> names_;  // as the file has them
  bool from_top_;                   // nothing is read yet, and what comes before the first row is above the table
  bool marked_data_ = false;        // values in the first column start like comments, as #ff0000 does
  std::size_t rows_ = 0;
  std::optional<Footer> footer_;
};

}  // namespace

std::unique_ptr<RecordReader> open_delimited(const TextFile& file, const Sample& sample, Layout layout) {
  return std::make_unique<DelimitedReader>(file, sample, std::move(layout));
}

std::unique_ptr<RecordReader> open_delimited(const TextFile& file, const Options& options) {
  const Sample sample = take_sample(file, options);
  if (sample.rows.empty()) throw core::Refusal("{}: the file is empty: it has no rows. Export it again.", file.name());
  Layout layout = find_layout(sample, options.header);
  const auto data = std::span(sample.rows).subspan(layout.first_row);
  auto reader = open_delimited(file, sample, std::move(layout));
  if (!options.decimal.empty()) return reader;
  reader->header.notation.decimal = find_decimal_mark(file, data, sample.separator);
  if (reader->header.notation.decimal == sample.separator)
    reader->notices.emplace_back(
        "Commas in quoted numbers are read as decimal marks. If they are not, give --decimal point.");
  return reader;
}

std::vector<Record> read_records(const std::filesystem::path& file) {
  const TextFile text(file);
  const Sample sample = take_sample(text, {});
  Splitter splitter(text, sample.separator, sample.skipped);
  std::vector<Record> records;
  for (Row row; splitter.next(row);) {
    records.push_back({row.line, {row.fields.begin(), row.fields.end()}});
    if (row.fields.size() != records[0].fields.size())
      throw core::Refusal("{}:{}: this row has {}, where the header has {}. Correct the row.", text.name(), row.line,
                          core::counted(row.fields.size(), "field"), records[0].fields.size());
  }
  if (records.empty()) throw core::Refusal("{}: the file is empty. It needs a header and rows.", text.name());
  return records;
}

}  // namespace skewbench::data
