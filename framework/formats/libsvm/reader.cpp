// LIBSVM's sparse text: a label, then index:value for each feature that is not 0.
// The columns are "label", "qid" if SVMlight's query ids are there, and "x" with each index.
#include <algorithm>

#include "core/error.hpp"
#include "formats/limits.hpp"
#include "formats/text_formats.hpp"

namespace skewbench::formats {
namespace {

// The words of the next line that has any, without its comment.
bool next_words(Lines& lines, std::vector<std::string_view>& words) {
  words.clear();
  for (std::string_view line; words.empty() && lines.next(line);) {
    if (line.starts_with('%')) continue;
    for (line = strip(line.substr(0, line.find('#'))); !line.empty(); line = strip(line.substr(words.back().size()))) {
      const auto blank = std::ranges::find_if(line, [](char letter) { return letter == ' ' || letter == '\t'; });
      words.emplace_back(line.begin(), blank);
    }
  }
  return !words.empty();
}

bool is_pair(std::string_view word) {
  const std::size_t colon = word.find(':');
  return colon != npos && (word.starts_with("qid:") || read_count(word.substr(0, colon))) &&
         read_number(word.substr(colon + 1));
}

class LibsvmReader : public TableSource {
 public:
  // The number of features is the highest index anywhere, so the file is read twice.
  explicit LibsvmReader(const TextFile& file) : lines_(file) {
    name = file.name();
    std::size_t highest = 0;
    header.first_index = limits::columns;
    for (Lines lines(file); next_words(lines, words_); ++rows_) {
      for (const std::string_view word : pairs()) {
        if (word.starts_with("qid:")) {
          has_query_ = true;
          continue;
        }
        const std::size_t index = split_pair(word, lines).first;
        lowest_ = std::min(lowest_, index);
        header.first_index = std::min(header.first_index, index);
        highest = std::max(highest, index);
      }
    }
    header.format = "LIBSVM";
    header.open_ended = true;
    header.outputs = {0};
    header.columns.push_back({"label", ColumnType::unused});
    if (has_query_) header.columns.push_back({"qid", ColumnType::text});
    for (std::size_t index = lowest_; index <= highest; ++index)
      header.columns.push_back({fmt::format("x{}", index), ColumnType::number});
  }

  bool next(Row& row) override {
    const std::size_t above = lines_.number();
    if (!next_words(lines_, words_)) return false;
    row.line = lines_.number();
    row.passed.lines = above == 0 ? 0 : row.line - above - 1;
    row.fields.assign(header.columns.size(), zero);
    row.fields[0] = pairs().size() < words_.size() ? words_[0] : "";
    if (row.fields[0].find(',') != npos)
      throw core::Refusal("{}: this row has several labels, {}. Keep one label a row.", lines_.place(),
                          shown(row.fields[0]));
    if (has_query_) row.fields[1] = "";
    for (const std::string_view word : pairs()) {
      if (has_query_ && word.starts_with("qid:")) {
        row.fields[1] = word.substr(4);
        continue;
      }
      const auto [index, value] = split_pair(word, lines_);
      std::string_view& field = row.fields.at(index - lowest_ + (has_query_ ? 2 : 1));
      if (field.data() != zero.data())
        throw core::Refusal("{}: the index {} appears twice in this row. Keep one.", lines_.place(), index);
      field = value;
    }
    return true;
  }

  std::size_t count_rows(std::size_t /*most*/) const override { return rows_; }

 private:
  static constexpr std::string_view zero = "0";

  std::span<const std::string_view> pairs() const {
    return std::span(words_).subspan(words_[0].find(':') == npos ? 1 : 0);
  }

  static std::pair<std::size_t, std::string_view> split_pair(std::string_view word, const Lines& lines) {
    const std::size_t colon = word.find(':');
    if (colon == npos || colon + 1 == word.size())
      throw core::Refusal("{}: {} lacks its index or its value. After one label, write each feature as index:value.",
                          lines.place(), shown(word));
    const auto index = read_count(word.substr(0, colon));
    if (!index)
      throw core::Refusal("{}: {} has a bad index. An index is a whole number from 0.", lines.place(), shown(word));
    if (*index >= limits::columns)
      throw core::Refusal("{}: the index of {} is past the limit of {} columns. Correct it, or select fewer features.",
                          lines.place(), shown(word), limits::columns);
    return {*index, word.substr(colon + 1)};
  }

  Lines lines_;
  std::vector<std::string_view> words_;
  std::size_t rows_ = 0;
  std::size_t lowest_ = 1;  // 0 if any row has that index
  bool has_query_ = false;
};

}  // namespace

bool is_libsvm(const TextFile& file, const Precedent& precedent) {
  Lines lines(file);
  std::size_t pairs = 0;
  std::size_t others = 0;
  for (std::vector<std::string_view> words;
       pairs + others < 1000 && lines.number() < 1000 && next_words(lines, words);) {
    if (is_date_or_time(words[0]) && !is_pair(words[0])) return false;
    if (words[0].size() > 100 || (precedent.sparse && words[0].find_first_of(",;|") != npos)) ++others;
    for (const std::string_view word : std::span(words).subspan(is_pair(words[0]) ? 0 : 1))
      ++(is_pair(word) ? pairs : others);
  }
  // A row of zeros is a label alone, which looks like no format.
  return pairs > 4 * others || (precedent.sparse && others == 0);
}

std::unique_ptr<TableSource> open_libsvm(const TextFile& file) { return std::make_unique<LibsvmReader>(file); }

}  // namespace skewbench::formats
