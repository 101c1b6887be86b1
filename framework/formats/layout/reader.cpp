// The rows of a table, told from the comments among them and the footer below.
#include <algorithm>
#include <utility>

#include "core/error.hpp"
#include "core/text.hpp"
#include "formats/layout/excerpt.hpp"

namespace skewbench::formats {
namespace {

constexpr std::size_t longest_footer = 30;  // lines

class FoundTable : public TableSource {
 public:
  FoundTable(std::unique_ptr<RawRows> raw, Excerpt excerpt, Layout layout)
      : raw_(std::move(raw)),
        excerpt_(std::move(excerpt)),
        names_(std::move(layout.names)),
        from_top_(layout.first_row == 0),
        last_line_(layout.names_end) {
    name = raw_->name;
    findings = raw_->findings;
    core::append(findings, layout.findings);
    header = raw_->header;
    header.named = layout.named;
    for (const std::string& text : names_) header.columns.push_back({text});
    std::erase(names_, "");
  }

  bool next(Row& row) override {
    const std::size_t width = header.columns.size();
    while (raw_->next(row)) {
      if (std::exchange(from_top_, false)) raw_->comments = raw_->blank_lines = {};
      const std::size_t found = row.fields.size();
      while (row.fields.size() > width && row.fields.back().empty()) row.fields.pop_back();
      if (repeats_header(row))
        throw core::Refusal("{}:{}: the header appears again, as when two files are joined. Remove this line.", name,
                            row.line);
      if (is_comment(row)) {
        raw_->comments.add(row.line);
        continue;
      }
      const bool may_be_footer = rows_ > 0 && row.fields.size() != width && excerpt_.is_prose(row.copy().fields);
      if (may_be_footer && !footer_) footer_ = row.copy();
      if (may_be_footer && row.line < footer_->line + longest_footer) continue;
      if (footer_) refuse_ragged(footer_->line, footer_->fields.size());  // it was none, since rows follow
      ++rows_;
      if (row.fields.size() != width) refuse_ragged(row.line, found);
      if (raw_->last_line() != row.line) check_quotes(row);
      marked_data_ = marked_data_ || (!excerpt_.is_numeric(0) && comment_mark(row.fields[0]) > 0);
      row.passed = passed_above(row.line);
      return true;
    }
    row.passed = {0, raw_->empty_rows.count - std::exchange(empty_rows_, raw_->empty_rows.count)};
    return finish();
  }

  std::size_t count_rows(std::size_t most) const override { return raw_->count_rows(most); }

 private:
  Passed passed_above(std::size_t line) {
    const std::size_t empty = raw_->empty_rows.count - std::exchange(empty_rows_, raw_->empty_rows.count);
    const std::size_t above = std::exchange(last_line_, raw_->last_line());
    const std::size_t lines = above == 0 ? empty : line - above - 1;
    // With one column, a blank line is a row.
    return header.columns.size() == 1 ? Passed{0, lines} : Passed{lines - empty, empty};
  }

  // What only the table's shape shows to be a comment: a marked line that is no row, or a row put out of use.
  bool is_comment(const Row& row) const {
    const std::string_view first = row.fields[0];
    const bool fits = row.fields.size() == header.columns.size();
    const auto alone = [&] { return std::ranges::all_of(std::span(row.fields).subspan(1), &std::string_view::empty); };
    const std::size_t mark = comment_mark(first);
    if (mark == 0)
      return fits && row.fields.size() > 2 && excerpt_.is_numeric(0) && alone() && excerpt_.is_prose(row.copy().fields);
    if (marked_data_ || is_missing(first)) return false;
    return !fits || (excerpt_.is_numeric(0) &&
                     (is_any_number(first.substr(mark)) || std::ranges::none_of(row.fields, is_any_number)));
  }

  void report(const Skipped& skipped, std::string_view noun, std::string_view remark) {
    if (skipped.count > 0)
      findings.push_back({"layout", fmt::format("Skipped {}{}, the first on line {}.",
                                                core::counted(skipped.count, noun), remark, skipped.first_line)});
  }

  bool finish() {
    report(raw_->comments, "comment line", " among the rows");
    report(raw_->empty_rows, "row", " with nothing in any field");
    // With one column, that is how a missing value looks.
    if (header.columns.size() == 1) report(raw_->blank_lines, "blank line", "");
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
    const char* advice = "A value with the separator in it must be in double quotes.";
    if (header.separator == ',')
      advice = "A value with a comma in it, such as a decimal comma, must be in double quotes.";
    if (header.typed) advice = "Name the column, or remove the value.";
    if (found < width) advice = "Complete the row or remove it; a missing value still needs its separator.";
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

  std::unique_ptr<RawRows> raw_;
  Excerpt excerpt_;
  std::vector<std::string> names_;  // as the file has them
  bool from_top_;                   // nothing is read yet, and what comes before the first row is above the table
  std::size_t last_line_;           // of the row last given, or of the names; 0 if there is neither
  std::size_t empty_rows_ = 0;      // above that line
  bool marked_data_ = false;        // values in the first column start like comments, as #ff0000 does
  std::size_t rows_ = 0;
  std::optional<Record> footer_;
};

}  // namespace

std::unique_ptr<TableSource> find_table(const RawRowsOpener& open, std::size_t skipped, std::string_view header,
                                        const Precedent& precedent) {
  constexpr std::size_t most_rows = 2000;
  const std::unique_ptr<RawRows> trial = open(skipped);
  Excerpt excerpt(*trial, precedent, most_rows);
  if (excerpt.rows.empty()) throw core::Refusal("{}: the file is empty: it has no rows. Export it again.", trial->name);
  excerpt.find_numeric_columns();
  Layout layout = find_layout(excerpt, header, precedent);
  if (layout.first_row > 0) skipped = excerpt.rows[layout.first_row - 1].last_line;
  return std::make_unique<FoundTable>(open(skipped), std::move(excerpt), std::move(layout));
}

}  // namespace skewbench::formats
