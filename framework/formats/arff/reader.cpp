// Weka's ARFF, dense and sparse, and KEEL's dialect of it, which adds ranges, @inputs and @outputs.
#include <algorithm>
#include <unordered_map>

#include "core/error.hpp"
#include "core/text.hpp"
#include "formats/date.hpp"
#include "formats/limits.hpp"
#include "formats/text_formats.hpp"

namespace skewbench::formats {
namespace {

// The next line that is neither blank nor a comment.
bool next_content(Lines& lines, std::string_view& line) {
  while (lines.next(line)) {
    line = strip(line);
    if (!line.empty() && line[0] != '%' && line[0] != '#') return true;
  }
  return false;
}

// What a letter stands for after a backslash.
char unescaped(char letter) {
  const std::size_t index = std::string_view("ntr").find(letter);
  return index == npos ? letter : "\n\t\r"[index];
}

// The words of one line. A word in single or double quotes may hold anything, with backslash escapes.
class ArffWords {
 public:
  // A % starts a comment after a blank, and with `tight_comments` inside a word too.
  ArffWords(std::string_view text, Lines& lines, bool tight_comments = false)
      : rest_(text), lines_(lines), tight_comments_(tight_comments) {}

  // Goes on to the next line, for a declaration that is not complete. False if another starts there.
  bool wrap() { return next_content(lines_, rest_) && rest_[0] != '@'; }

  bool finished() {
    skip_blanks();
    return rest_.empty() || rest_[0] == '%';
  }

  bool accept(char mark) {
    if (finished() || rest_[0] != mark) return false;
    rest_.remove_prefix(1);
    return true;
  }

  // Without quotes, it ends at one of `stops` or at a comment.
  std::string take(std::string_view stops) {
    if (finished()) return {};
    if (rest_[0] == '\'' || rest_[0] == '"') return take_quoted();
    const auto is_comment = [&](std::size_t i) { return rest_[i] == '%' && (tight_comments_ || rest_[i - 1] == ' '); };
    std::size_t end = 0;
    while (end < rest_.size() && stops.find(rest_[end]) == npos && !is_comment(end)) ++end;
    const std::string_view word = rest_.substr(0, end);
    rest_.remove_prefix(end);
    return std::string(strip(word));
  }

  // In quotes, ? and nothing are values. They keep their quotes, and so differ from a missing one.
  std::string take_value(std::string_view stops) {
    const bool quoted = !finished() && (rest_[0] == '\'' || rest_[0] == '"');
    met_quotes = met_quotes || quoted;
    const std::string word = take(stops);
    return quoted && (word.empty() || word == "?") ? '\'' + word + '\'' : word;
  }

  // ArffWords up to the end of the line or a closing brace that is among `stops`.
  void take_list(std::string_view stops, std::vector<std::string>& words) {
    const bool braced = stops.find('}') != npos;
    for (bool due = false; (due || !finished()) && words.size() <= limits::columns; due = accept(',')) {
      if (braced && (finished() || rest_[0] == '}')) return;
      words.push_back(take_value(stops));
    }
  }

  bool met_quotes = false;

 private:
  void skip_blanks() { rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t"), rest_.size())); }

  std::string take_quoted() {
    std::string word;
    for (std::size_t i = 1; i < rest_.size(); ++i) {
      if (rest_[i] == rest_[0]) {
        rest_.remove_prefix(i + 1);
        return word;
      }
      const bool escaped = rest_[i] == '\\' && i + 1 < rest_.size();
      word += escaped ? unescaped(rest_[++i]) : rest_[i];
    }
    throw core::Refusal("{}: a quote opens on this line and is not closed. Close it, or remove it.", lines_.place());
  }

  std::string_view rest_;
  Lines& lines_;
  bool tight_comments_;
};

class ArffReader : public TableSource {
 public:
  explicit ArffReader(const TextFile& file) : lines_(file) {
    name = file.name();
    header.format = "ARFF";
    std::string keyword;
    bool wrapped = false;  // KEEL's list of inputs goes on after a comma
    for (std::string_view line; next_content(lines_, line); wrapped = keyword.starts_with("@input") && comma_last_) {
      if (keyword.empty() && line[0] != '@') {
        findings = {{"layout", fmt::format("The text above the header, up to line {}, is skipped.", lines_.number())}};
        continue;
      }
      ArffWords words(line, lines_);
      if (line[0] == '@')
        keyword = core::lower(words.take(" \t%"));
      else if (!wrapped)
        throw core::Refusal("{}: a row comes before any @data line. Put @data above the first row.", lines_.place());
      if (keyword == "@data") {
        if (!words.finished())
          throw core::Refusal("{}: text follows @data. Start the rows on the next line.", lines_.place());
        finish_header();
        return;
      }
      declare(keyword, words);
    }
    throw core::Refusal("{}: there is no @data line, and so no rows. The file may be cut short.", file.name());
  }

  bool next(Row& row) override {
    std::string_view line;
    do {
      if (!lines_.next(line)) return false;
      line = strip(line);
    } while (line.empty() || line[0] == '%');
    row.line = lines_.number();
    if (line[0] == '{')
      read_sparse(line.substr(1));
    else
      read_dense(line);
    row.fields.assign(values_.begin(), values_.end());
    for (std::size_t j = 0; j < values_.size(); ++j)
      if ((values_[j] == "'?'" || values_[j] == "''") && std::ranges::count(header.columns[j].levels, values_[j]) == 0)
        row.fields[j] = "";
    return true;
  }

  std::size_t count_rows(std::size_t most) const override { return lines_.count_rest(most, "%"); }

 private:
  void declare(const std::string& keyword, ArffWords& words) {
    if (keyword == "@attribute") {
      if (header.columns.size() == limits::columns) lines_.refuse_columns();
      header.columns.push_back(read_attribute(words));
      positions_.emplace(core::lower(header.columns.back().name), header.columns.size() - 1);
    } else if (keyword == "@inputs" || keyword == "@input") {
      for (const std::size_t column : read_columns(words)) inputs_.push_back(column);
    } else if (keyword == "@outputs" || keyword == "@output") {
      for (const std::size_t column : read_columns(words)) header.outputs.push_back(column);
    } else if (keyword != "@relation") {
      throw core::Refusal("{}: {} is not known. A header has @relation, @attribute, @inputs, @outputs and @data.",
                          lines_.place(), shown(keyword));
    }
  }

  Attribute read_attribute(ArffWords& words) {
    Attribute attribute{words.take(" \t{"), ColumnType::category};
    const std::string place = lines_.place();
    if (words.finished() && !words.wrap())
      throw core::Refusal("{}: {} has no type. Add numeric, string, date or a list in braces.", place,
                          shown(attribute.name));
    if (words.accept('[')) return {attribute.name, ColumnType::number};
    if (words.accept('{')) {
      for (words.take_list(",\t}", attribute.levels); !words.accept('}'); words.take_list(",\t}", attribute.levels)) {
        if (!words.finished() || !words.wrap())
          throw core::Refusal("{}: the values of {} have no closing brace. Add it.", place, shown(attribute.name));
        words.accept(',');
      }
      if (!words.met_quotes) split_at_blanks(attribute.levels);
      return attribute;
    }
    const std::string type = core::lower(words.take(" \t[%"));
    if (among(type, {"numeric", "real", "integer", "float", "double", "int"}))
      return {attribute.name, ColumnType::number};
    if (type == "string") return {attribute.name, ColumnType::text};
    if (type == "date") return {attribute.name, ColumnType::text, {}, order_in_pattern(words.take("\t"))};
    throw core::Refusal(
        "{}: {} has the type {}, which cannot be read. Use numeric, string, date or a list in braces, and quote a name "
        "with spaces.",
        lines_.place(), shown(attribute.name), shown(type));
  }

  // Weka reads {yes no} as two values, while others mean one by {New York}.
  void split_at_blanks(std::vector<std::string>& levels) {
    const std::vector<std::string> wholes = levels;
    if (wholes.size() == 1) levels.clear();  // the first value is what a sparse row leaves out
    for (const std::string& whole : wholes)
      if (whole.find(' ') != npos && whole.find_first_of("'\"") == npos)
        ArffWords(whole, lines_).take_list(" ", levels);
    if (wholes.size() == 1) levels.push_back(wholes[0]);
  }

  std::vector<std::size_t> read_columns(ArffWords& words) {
    header.format = "KEEL";
    std::vector<std::string> names;
    words.take_list(", \t", names);
    comma_last_ = !names.empty() && names.back().empty();
    std::erase(names, "");
    std::vector<std::size_t> columns;
    for (const std::string& wanted : names) {
      const auto found = positions_.find(core::lower(wanted));
      if (found == positions_.end())
        throw core::Refusal("{}: no attribute above is named {}. {}", lines_.place(), shown(wanted),
                            core::suggest(wanted, header.names()));
      columns.push_back(header.columns[found->second].name == wanted ? found->second : *header.find(wanted));
    }
    return columns;
  }

  void finish_header() {
    if (header.columns.empty())
      throw core::Refusal("{}: no @attribute comes before @data. Declare each column.", lines_.place());
    std::vector<bool> is_input(header.columns.size(), inputs_.empty());
    for (const std::size_t column : inputs_) is_input[column] = true;
    if (header.outputs.empty() && std::ranges::count(is_input, false) == 1)
      header.outputs.push_back(std::ranges::find(is_input, false) - is_input.begin());
    for (const std::size_t column : header.outputs) is_input[column] = false;
    for (std::size_t j = 0; j < is_input.size(); ++j) {
      const Attribute& attribute = header.columns[j];
      const std::string first_level = attribute.levels.empty() ? "" : attribute.levels[0];
      zeros_.push_back(attribute.type == ColumnType::number ? "0" : first_level);
      const auto has_percent = [](const std::string& level) { return level.find('%') != npos; };
      if (attribute.type == ColumnType::text || std::ranges::any_of(attribute.levels, has_percent))
        tight_comments_ = false;
      if (!is_input[j]) header.columns[j].type = ColumnType::unused;
    }
  }

  void read_dense(std::string_view line) {
    const std::size_t width = header.columns.size();
    std::size_t found = 0;
    // A blank separates values only where commas and tabs leave too few.
    for (const std::string_view stops : {",\t", ",\t "}) {
      values_.clear();
      ArffWords(line, lines_, tight_comments_).take_list(stops, values_);
      if (values_.size() > width && values_.back().empty()) values_.pop_back();
      if (values_.size() > width && values_.back().starts_with('{')) refuse_weight();
      if (values_.size() == width) return;
      if (found <= 1) found = values_.size();
      if (values_.size() > width) break;
    }
    throw core::Refusal("{}: this row has {}, where the header declares {}. Correct the row; a missing value is ?.",
                        lines_.place(), core::counted(found, "field"), core::counted(width, "attribute"));
  }

  void read_sparse(std::string_view line) {
    values_ = zeros_;
    std::vector<bool> given(values_.size());
    ArffWords words(line, lines_);
    for (; !words.accept('}'); words.accept(',')) {
      if (words.finished()) throw core::Refusal("{}: this sparse row has no closing brace. Add it.", lines_.place());
      const std::string word = words.take(" \t,}");
      const auto index = read_count(word);
      if (!index || *index >= values_.size() || given[*index])
        throw core::Refusal("{}: the index {} is repeated or out of range. Each must be from 0 to {}, and appear once.",
                            lines_.place(), shown(word), values_.size() - 1);
      given[*index] = true;
      values_[*index] = words.take_value(",}");
      if (values_[*index].empty() && header.columns[*index].type != ColumnType::text)
        throw core::Refusal("{}: the index {} has no value. Add it; a missing value is ?.", lines_.place(), word);
    }
    words.accept(',');
    if (!words.finished()) refuse_weight();
  }

  [[noreturn]] void refuse_weight() const {
    throw core::Refusal("{}: a weight or other text follows the values of this row. Remove it.", lines_.place());
  }

  Lines lines_;
  std::unordered_map<std::string, std::size_t> positions_;  // by name in lower case
  std::vector<std::size_t> inputs_;
  std::vector<std::string> zeros_;  // what a sparse row leaves out: 0, or the first declared value
  std::vector<std::string> values_;
  bool comma_last_ = false;     // on the last line of @inputs or @outputs
  bool tight_comments_ = true;  // no value may hold a %
};

}  // namespace

bool is_arff(const TextFile& file) {
  Lines lines(file);
  std::string_view line;
  for (std::size_t titles = 0; titles < 10 && next_content(lines, line); ++titles)
    if (among(line.substr(0, line.find_first_of(" \t")), {"@relation", "@attribute"})) return true;
  return false;
}

std::unique_ptr<TableSource> open_arff(const TextFile& file) { return std::make_unique<ArffReader>(file); }

}  // namespace skewbench::formats
