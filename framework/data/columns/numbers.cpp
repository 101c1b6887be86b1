// Columns of numbers that also hold words: slips, amounts, thousands, or a decimal mark of their own.
#include "data/columns/columns.hpp"

#include <map>
#include <numeric>
#include <set>

#include "data/marks.hpp"

namespace skewbench::data {
namespace {

using namespace formats;

// With no more values than this, a column may mix numbers and words, as in 2, 3, 4, "5more".
constexpr std::size_t few_levels = 12;

// What the words of one column show, in cells.
struct AmountSigns {
  std::map<std::string, std::size_t> units;
  std::size_t others = 0;  // no amounts at all
  bool fractions = false;
  bool exact = false;  // not all are bounds
  MarkEvidence marks;
};

AmountSigns gather(const std::vector<std::string>& words, const Profile& profile) {
  AmountSigns found;
  for (std::size_t code = 0; code < words.size(); ++code) {
    const std::size_t count = profile.word_counts[code];
    if (count == 0 || is_missing_number(words[code])) continue;
    const std::optional<Amount> point = read_amount(words[code], {'.', true});
    const std::optional<Amount> comma = read_amount(words[code], {',', true});
    const std::optional<Amount>& either = point ? point : comma;
    (either ? found.units[either->unit] : found.others) += count;
    if (!either) continue;
    found.fractions = found.fractions || either->value != std::trunc(either->value);
    found.exact = found.exact || !either->bound;
    found.marks.add(words[code], count);
  }
  return found;
}

std::optional<NumberStyle> find_style(const Grid& grid, std::size_t column, const Profile& profile,
                                      bool mark_is_known) {
  const std::vector<std::string>& words = grid.parsers[column].words;
  AmountSigns found = gather(words, profile);
  if (found.units.empty()) return std::nullopt;
  const std::size_t bare_words = found.units[""];
  found.units[""] += profile.numbers;
  const auto [unit, count] = *std::ranges::max_element(found.units, {}, [](const auto& one) { return one.second; });
  // A few whole values, as in "36 months", are as well a category; and bands, as in "<5%" and ">5%", are one.
  const bool one_unit = found.others == 0 && found.units.size() <= (unit.empty() ? 1U : 2U);
  const bool bands = !found.exact && profile.numbers == 0;
  const bool plainly = one_unit && !bands && (is_currency(unit) || unit == "%" || found.fractions);
  if ((!plainly && !holds_numbers(grid, column, profile)) || count < found.others) return std::nullopt;

  found.marks.add_shown(grid.header.notation.decimal, profile.fractions);
  const std::string place = fmt::format("{}: column {}", grid.source, shown(grid.name(column)));
  Notation notation = column_notation(grid.header, found.marks, mark_is_known, place);
  // One separator of thousands in a whole column is more likely a slip.
  if (unit.empty() && bare_words <= 1) notation.grouped = grid.header.notation.grouped;
  return NumberStyle{notation, true, unit};
}

// `"<0.5" as 0.5`: a word that the style reads, and if possible a bound or a negative one. Empty if it reads none.
std::string example(const Names& words, const NumberStyle& style) {
  std::string text;
  for (const std::string& word : words) {
    const std::optional<Amount> amount = read_amount(word, style.notation);
    if (!amount || amount->unit != style.unit) continue;
    const bool telling = amount->bound || amount->value < 0;
    if (telling || text.empty()) text = fmt::format("{} as {}", shown(word), amount->value);
    if (telling) break;
  }
  return text;
}

}  // namespace

bool holds_codes(const Grid& grid, std::size_t column, const Profile& profile) {
  constexpr std::size_t most_units = 8;  // that a measurement might be given in by mistake
  std::set<std::string> units;
  std::set<double> amounts;
  std::size_t codes = 0;
  std::size_t others = 0;
  for (std::size_t code = 0; code < profile.word_counts.size(); ++code) {
    const std::string& word = grid.parsers[column].words[code];
    if (profile.word_counts[code] == 0 || is_missing_number(word)) continue;
    if (const std::optional<Amount> amount = read_amount(word, {grid.header.notation.decimal, true})) {
      units.insert(amount->unit);
      amounts.insert(amount->value);
    } else {
      const bool in_capitals = is_capital(word[0]) && word.find_first_of("abcdefghijklmnopqrstuvwxyz") == npos;
      ++(in_capitals && word.find_first_of(digits) != npos ? codes : others);
    }
  }
  const bool words_vary = profile.words > profile.numbers && units.size() > 2 && 2 * units.size() >= amounts.size();
  const bool lettered =
      (units.contains("A") && units.contains("B")) || (units.contains("a") && units.contains("b"));  // 7A, 7B
  if (!words_vary && !lettered && units.size() <= most_units && (codes < 2 || codes <= others)) return false;
  return profile.fractions == 0 || 2 * grid.count_distinct(column) <= profile.values();
}

bool holds_padded_codes(const Grid& grid, std::size_t column, const Profile& profile) {
  constexpr std::size_t few_codes = 24;  // as a category, a measurement with so few values loses little
  const std::size_t width = grid.parsers[column].padded_width;
  if (width == 0 || width > 15 || profile.fractions > 0 || profile.lowest < 0 ||
      profile.highest >= std::pow(10.0, width))
    return false;
  std::vector<std::int64_t> values;
  for (const Value& value : grid.values(column, profile.numbers / 2))
    if (is_number(value.cell)) values.push_back(static_cast<std::int64_t>(value.cell));
  if (2 * values.size() >= profile.numbers) return false;
  if (values.size() <= few_codes && 10 * values.size() <= profile.numbers) return true;

  // A measurement whose values repeat also has most of the values between them.
  std::ranges::sort(values);
  std::adjacent_difference(values.begin(), values.end(), values.begin());
  const auto steps = std::span(values).subspan(1);
  const std::int64_t unit =
      std::accumulate(steps.begin(), steps.end(), std::int64_t{0}, std::gcd<std::int64_t, std::int64_t>);
  return 2 * std::ranges::count(steps, unit) < std::ssize(steps);
}

bool holds_numbers(const Grid& grid, std::size_t column, const Profile& profile) {
  if (grid.roles[column] == Role::numeric || grid.header.columns[column].type == ColumnType::number) return true;
  const std::size_t blanks = grid.count_words(column, profile, is_missing_number);
  if (blanks == profile.words || grid.parsers[column].style.amounts) return profile.numbers > 0;
  if (holds_codes(grid, column, profile)) return false;
  const auto is_numeric = [](std::string_view word) { return is_decorated_number(word) || is_any_amount(word); };
  const std::size_t numeric = profile.numbers + grid.count_words(column, profile, is_numeric);
  if (2 * numeric < profile.values() - blanks) return profile.fractions > 0 && 10 * profile.numbers > profile.words;
  const std::size_t distinct = grid.count_distinct(column);
  if (distinct > few_levels || (profile.fractions > 0 && 5 * distinct > profile.values())) return true;
  // Among a few numbers a rare word is a slip, unless it is an open band such as 3+.
  for (std::size_t code = 0; code < profile.word_counts.size(); ++code) {
    const std::size_t count = profile.word_counts[code];
    const bool rare = count > 0 && (count < 3 || 10 * count < profile.values());
    if (rare && !grid.parsers[column].words[code].ends_with('+')) return profile.numbers > profile.words;
  }
  return false;
}

bool read_amounts(Grid& grid, const std::vector<Profile>& profiles, std::initializer_list<Role> roles, Loaded& loaded) {
  const bool mark_is_known = std::ranges::any_of(profiles, [](const Profile& one) { return one.fractions > 0; });
  std::vector<std::size_t> columns;
  for (std::size_t j = 0; j < grid.width(); ++j) {
    CellParser& parser = grid.parsers[j];
    if (std::ranges::count(roles, grid.roles[j]) == 0 || parser.verbatim || profiles[j].words == 0) continue;
    const std::optional<NumberStyle> style = find_style(grid, j, profiles[j], mark_is_known);
    const std::string read_so = style ? example(parser.words, *style) : "";
    if (!style || read_so.empty()) continue;
    columns.push_back(j);
    note(loaded.dataset.findings, "amounts", {grid.name(j)}, "Column {} is read as numbers: {}.", shown(grid.name(j)),
         read_so);
    parser = {};
    parser.style = *style;
    parser.add_missing(grid.missing.everywhere, style->notation);
    parser.add_missing(grid.missing.own(j), style->notation);
  }
  if (columns.empty()) return false;

  // The grid keeps only so many of a column's words, and has read 1,204 by the file's mark.
  read_again(loaded.dataset, loaded.origin, [&](std::size_t index, const Row& row) {
    for (const std::size_t j : columns) grid.at(index, j) = grid.parsers[j].parse(row[j]);
  });
  return true;
}

}  // namespace skewbench::data
