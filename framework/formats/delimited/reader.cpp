// Delimited text: CSV, TSV and columns set apart by blanks. Its separator is found here.
#include "core/error.hpp"
#include "core/text.hpp"
#include "formats/delimited/tokenizer.hpp"
#include "formats/layout/excerpt.hpp"
#include "formats/text_formats.hpp"

namespace skewbench::formats {
namespace {

// The rarer a character is inside a value, the earlier it stands, since the first wins a tie.
constexpr std::string_view usual_separators = "\t;|, ";

// Other separators left inside a field, which suggest that it is several.
std::size_t count_strays(std::string_view field) {
  if (is_any_number(field) && field.back() != ',') return 0;
  const std::vector<std::string> words = core::split(field, ' ');
  const bool several_numbers = words.size() > 1 && is_any_number(words[0]);
  return std::ranges::count_if(
      field, [&](char letter) { return usual_separators.find(letter) != npos && (letter != ' ' || several_numbers); });
}

// How well a separator splits the first rows.
struct Split {
  enum Fit { none, width, names };

  char separator;
  Fit fit = none;      // what it has of the precedent
  double regular = 0;  // the share of rows with the usual width
  double strays = 0;   // in such a row
};

std::optional<Split> try_separator(const TextFile& file, char separator, std::size_t skipped,
                                   const Precedent& precedent) try {
  constexpr std::size_t most_rows = 200;
  Tokenizer tokenizer(file, separator, skipped);
  const Excerpt excerpt(tokenizer, precedent, most_rows);
  Split split{separator};
  if (std::ranges::count(precedent.widths, excerpt.width) > 0) split.fit = Split::width;
  if (excerpt.names_row) split.fit = Split::names;
  if (excerpt.width < 2 && split.fit == Split::none) return std::nullopt;
  for (const ExcerptRow& row : excerpt.rows) {
    if (row.fields.size() != excerpt.width) continue;
    ++split.regular;
    for (const std::string& field : row.fields) split.strays += static_cast<double>(count_strays(field));
  }
  split.strays /= split.regular;
  split.regular /= static_cast<double>(excerpt.rows.size());
  return split;
} catch (const core::Refusal&) {
  return std::nullopt;
}

// Of the separators that best fit the precedent and split most rows alike, the one that leaves the cleanest fields.
char find_separator(const TextFile& file, std::size_t skipped, const Precedent& precedent) {
  std::string candidates(usual_separators);
  if (precedent.separator != 0) candidates.insert(0, 1, precedent.separator);
  std::vector<Split> splits;
  for (const char separator : candidates)
    if (const auto split = try_separator(file, separator, skipped, precedent)) splits.push_back(*split);
  if (splits.empty()) return ',';
  const Split::Fit best_fit = std::ranges::max(splits, {}, &Split::fit).fit;
  std::erase_if(splits, [&](const Split& split) { return split.fit < best_fit; });
  const double best = std::ranges::max(splits, {}, &Split::regular).regular;
  // Spaces are common inside values, so they get no allowance for irregular rows.
  std::erase_if(splits, [&](const Split& split) { return split.regular < (split.separator == ' ' ? 1 : 0.8) * best; });
  return std::ranges::min(splits, {}, &Split::strays).separator;
}

// Excel's first line "sep=;".
std::optional<char> declared_separator(const TextFile& file) {
  Lines lines(file);
  std::string_view line;
  if (!lines.next(line)) return std::nullopt;
  if (line.starts_with('"')) line.remove_prefix(1);
  const bool hint =
      line.size() >= 5 && among(line.substr(0, 4), {"sep="}) && line.find_first_not_of("\",;\t ", 5) == npos;
  return hint ? separator_named(line.substr(4, 1)) : std::nullopt;
}

// The separator, and the lines to pass over.
std::pair<char, std::size_t> find_dialect(const TextFile& file, const ReadOptions& options,
                                          const Precedent& precedent) {
  std::optional<char> separator = declared_separator(file);
  const std::size_t skipped = std::max<std::size_t>(read_count(options.skip).value_or(0), separator ? 1 : 0);
  if (!options.separator.empty()) separator = separator_named(options.separator);
  return {separator ? *separator : find_separator(file, skipped, precedent), skipped};
}

}  // namespace

std::unique_ptr<TableSource> open_delimited(const TextFile& file, const ReadOptions& options,
                                            const Precedent& precedent) {
  const auto [found, skipped] = find_dialect(file, options, precedent);
  const auto open = [&, separator = found](std::size_t lines) {
    return std::make_unique<Tokenizer>(file, separator, lines);
  };
  return find_table(open, skipped, options.header, precedent);
}

std::vector<Record> read_records(const std::filesystem::path& file) {
  const TextFile text(file);
  const auto [separator, skipped] = find_dialect(text, {}, {});
  Tokenizer tokenizer(text, separator, skipped);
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
