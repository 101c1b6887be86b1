#include "formats/delimited/tokenizer.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "formats/limits.hpp"

namespace skewbench::formats {

namespace {

// Markdown's code fence, or a line drawn under a header: ------, |---|---|, ===+===.
bool is_rule(std::string_view line) {
  if (line.starts_with("```")) return true;
  return line.find_first_not_of("-=+|: \t") == npos && (line.find("---") != npos || line.find("===") != npos);
}

std::string format_name(char separator) {
  for (const char* name : {"comma", "semicolon", "tab", "space"})
    if (separator_named(name) == separator) return fmt::format("{}-separated text", name);
  return fmt::format("text separated by {}", separator);
}

}  // namespace

Tokenizer::Tokenizer(const TextFile& file, char separator, std::size_t skipped) : lines_(file), separator_(separator) {
  name = file.name();
  header.format = format_name(separator);
  header.separator = separator;
  for (std::string_view line; lines_.number() < skipped && lines_.next(line);) {
  }
}

// A mark alone is not enough: #N/A, #12 and #ff0000 start rows of data.
bool Tokenizer::is_comment(std::string_view line) const {
  while (line.starts_with(' ')) line.remove_prefix(1);
  if (is_rule(line)) return true;
  const std::size_t mark = comment_mark(line);
  return mark > 0 && (field_end(line) == npos || line[mark] == ' ' || line[mark] == line[0]);
}

std::size_t Tokenizer::field_end(std::string_view line) const {
  if (separator_ != ' ') return line.find(separator_);
  const auto blank = std::ranges::find_if(line, [](char letter) { return letter == ' ' || letter == '\t'; });
  return blank == line.end() ? npos : blank - line.begin();
}

// A # between blanks may be part of a value, as in "Lot # 4", unless it follows a number or blanks are the separator.
std::string_view Tokenizer::without_remark(std::string_view line) const {
  const std::size_t mark = line.find('#') == npos ? npos : line.find(" # ");
  if (mark == npos) return line;
  const std::string_view before = line.substr(0, mark);
  if (separator_ == ' ') return strip(before);
  const std::size_t last = before.rfind(separator_);
  return last != npos && is_any_number(strip(before.substr(last + 1))) ? before : line;
}

bool Tokenizer::next(Row& row) {
  comment_.clear();
  for (std::string_view line; lines_.next(line);) {
    if (separator_ == ' ') line = strip(line);
    if (is_comment(line)) {
      if (!is_rule(line)) comment_ = line;
      comments.add(lines_.number());
      continue;
    }
    row.line = lines_.number();
    const bool quoted = line.find('"') != npos;
    const bool guarded = quoted || line.find('\'') != npos;
    if (quoted)
      split_quoted(line, row);
    else
      split_plain(without_remark(line), row);
    if (guarded) std::ranges::transform(row.fields, row.fields.begin(), unguarded);
    if (!std::ranges::all_of(row.fields, &std::string_view::empty)) return true;
    (quoted || row.fields.size() > 1 ? empty_rows : blank_lines).add(row.line);
  }
  return false;
}

std::vector<std::string> Tokenizer::split_comment() {
  std::string_view text = comment_;
  text.remove_prefix(std::min(text.find_first_not_of("#%/ "), text.size()));
  if (text.empty()) return {};
  Row row;
  split_plain(separator_ == ' ' ? strip(text) : text, row);
  for (std::string_view& field : row.fields)
    if (field.size() > 1 && field.front() == '"' && field.back() == '"') field = field.substr(1, field.size() - 2);
  return row.copy().fields;
}

void Tokenizer::split_plain(std::string_view line, Row& row) const {
  row.fields.clear();
  while (row.fields.size() < limits::columns) {
    const std::size_t end = field_end(line);
    row.fields.push_back(strip(line.substr(0, end)));
    if (end == npos) return;
    line.remove_prefix(end + 1);
    if (separator_ == ' ') line = strip(line);
  }
  lines_.refuse_columns();
}

// Appends the text up to the closing quote, and leaves `line` after it.
void Tokenizer::take_quoted(std::string_view& line, std::size_t first_line) {
  const auto ends_field = [&](std::string_view rest) { return strip(rest.substr(0, field_end(rest))).empty(); };
  // R's write.table escapes a quote as \", while in RFC 4180 a backslash is text. The field's other quotes tell which
  // this is, or else the number of those that follow.
  bool escapes = false;
  bool doubles = false;
  const auto is_escape = [&](std::string_view rest) {
    if (escapes || doubles) return escapes;
    if (!rest.starts_with('"')) return !ends_field(rest);
    return ends_field(rest.substr(1)) && std::ranges::count(rest, '"') % 2 == 1;
  };
  while (unquoted_.size() <= limits::line_bytes) {
    const std::size_t quote = line.find('"');
    unquoted_ += line.substr(0, quote);
    if (quote == npos) {
      unquoted_ += '\n';
      if (lines_.next(line)) continue;
      break;
    }
    const bool backslash = quote > 0 && line[quote - 1] == '\\';
    line.remove_prefix(quote + 1);
    if (backslash && is_escape(line)) {
      unquoted_.back() = '"';
      escapes = true;
    } else if (line.starts_with('"')) {
      doubles = true;
      unquoted_ += '"';
      line.remove_prefix(1);
    } else if (lines_.number() == first_line || ends_field(line)) {
      return;
    } else {
      break;
    }
  }
  throw core::Refusal("{}: a quote opens on this line and is not closed. Close it, or remove it.",
                      lines_.place(first_line));
}

void Tokenizer::split_quoted(std::string_view line, Row& row) {
  unquoted_.clear();
  ends_.clear();
  for (std::size_t end = 0; end != npos;) {
    if (ends_.size() >= limits::columns) lines_.refuse_columns();
    while (line.starts_with(' ') || (separator_ != '\t' && line.starts_with('\t'))) line.remove_prefix(1);
    if (line.starts_with("=\"")) line.remove_prefix(1);  // keeps a spreadsheet from converting the value
    if (line.starts_with('"')) {
      line.remove_prefix(1);
      take_quoted(line, lines_.number());
    }
    end = field_end(line);
    unquoted_ += line.substr(0, end);
    ends_.push_back(unquoted_.size());
    if (end != npos) line.remove_prefix(end + 1);
    if (separator_ == ' ' && strip(line).empty()) break;
  }
  row.fields.clear();
  std::size_t start = 0;
  for (const std::size_t end : ends_) {
    row.fields.push_back(strip(std::string_view(unquoted_).substr(start, end - start)));
    start = end;
  }
}

}  // namespace skewbench::formats
