// Columns of numbers that the file's notation does not read: amounts, thousands, or a decimal mark of their own.
#include <map>

#include "core/error.hpp"
#include "core/text.hpp"
#include "data/grid.hpp"

namespace skewbench::data {
namespace {

using namespace formats;

// What the words of one column show, in cells.
struct AmountSigns {
  std::map<std::string, std::size_t> units;
  std::map<char, std::size_t> marks;
  std::size_t others = 0;  // no amounts at all
  bool fractions = false;
  bool exact = false;  // not all are bounds
  MarkEvidence separators;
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
    found.marks[mark_shown(words[code])] += count;
    found.fractions = found.fractions || either->value != std::trunc(either->value);
    found.exact = found.exact || !either->bound;
    found.separators.add(words[code]);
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
  const bool money = is_currency(unit);
  // A few whole values, as in "36 months", are as well a category; and bands, as in "<5%" and ">5%", are one.
  const bool plainly = found.others == 0 && (found.exact || profile.numbers > 0) &&
                       found.units.size() <= (unit.empty() ? 1U : 2U) && (money || unit == "%" || found.fractions);
  if ((!plainly && !holds_numbers(grid, column, profile)) || count < found.others) return std::nullopt;

  NumberStyle style{grid.header.notation, true, unit};
  if (style.notation.grouped) return style;  // --decimal has settled it
  const char own = style.notation.decimal;
  const char other = own == '.' ? ',' : '.';
  if (found.marks[other] >= std::max<std::size_t>(found.marks[own] + profile.fractions, 1))
    style.notation.decimal = other;
  const std::string place = fmt::format("{}: column {}", grid.source, shown(grid.name(column)));
  if (const char mark = money && profile.fractions == 0 ? found.separators.mark_of_money(place) : '\0')
    return NumberStyle{{mark, true}, true, unit};
  const std::string doubtful = found.separators.doubtful();
  const bool shown_here = found.marks[style.notation.decimal] + profile.fractions > 0;
  if (!shown_here && !mark_is_known && !doubtful.empty() && grid.header.separator == ';')
    throw core::Refusal(
        "{}: {} may have a decimal mark or a thousands separator, and no other number settles it. Name the "
        "file's decimal mark with --decimal point or --decimal comma.",
        place, shown(doubtful));
  // One separator of thousands in a whole column is more likely a slip.
  style.notation.grouped = money || ((shown_here || doubtful.empty()) && (!unit.empty() || bare_words > 1));
  return style;
}

// `"<0.5" as 0.5`, for the first word of each sort: plain, negative, a bound, and one like 1,204. Empty if the style
// reads none.
std::string examples(const std::vector<std::string>& words, const NumberStyle& style) {
  std::map<int, std::string> firsts;
  for (const std::string& word : words) {
    const std::optional<Amount> amount = read_amount(word, style.notation);
    if (!amount || amount->unit != style.unit) continue;
    const int sort = amount->bound ? 2 : amount->value < 0 ? 1 : is_doubtful(word) ? 3 : 0;
    if (!firsts.contains(sort)) firsts[sort] = fmt::format("{} as {}", shown(word), amount->value);
  }
  std::string text;
  for (const auto& [sort, example] : firsts) text += (text.empty() ? "" : ", ") + example;
  return text;
}

}  // namespace

bool read_amounts(Grid& grid, const std::vector<Profile>& profiles, Loaded& loaded) {
  constexpr std::size_t most = 8;
  const bool mark_is_known = std::ranges::any_of(profiles, [](const Profile& one) { return one.fractions > 0; });
  std::vector<std::size_t> columns;
  std::vector<std::string> untold;
  for (std::size_t j = 0; j < grid.width(); ++j) {
    CellParser& parser = grid.parsers[j];
    if ((grid.roles[j] != Role::free && grid.roles[j] != Role::numeric) || parser.verbatim || profiles[j].words == 0)
      continue;
    const std::optional<NumberStyle> style = find_style(grid, j, profiles[j], mark_is_known);
    const std::string read_so = style ? examples(parser.words, *style) : "";
    if (!style || read_so.empty()) continue;
    columns.push_back(j);
    if (columns.size() <= most)
      loaded.dataset.findings.push_back(
          {"amounts", fmt::format("Column {} is read as numbers: {}.", shown(grid.name(j)), read_so)});
    else
      untold.push_back(grid.name(j));
    parser = {};
    parser.style = *style;
    parser.add_missing(loaded.origin.options.missing, style->notation);
  }
  if (columns.empty()) return false;
  if (!untold.empty())
    loaded.dataset.findings.push_back({"amounts", fmt::format("Also read as numbers: {}.", listed(untold))});

  // The grid keeps only so many of a column's words, and has read 1,204 by the file's mark.
  read_again(loaded.dataset, loaded.origin, [&](std::size_t index, const Row& row) {
    for (const std::size_t j : columns) grid.at(index, j) = grid.parsers[j].parse(row[j]);
  });
  return true;
}

}  // namespace skewbench::data
