#include "formats/cell_parser.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/text.hpp"
#include "formats/limits.hpp"

namespace skewbench::formats {

double CellParser::parse(const Field& field) {
  const double number = verbatim || field.text.empty() ? gap : style.read(field);
  if (!is_number(number)) return parse_word(field.text);
  if (is_missing_code(number)) return gap;
  if (field.text.starts_with('0') && field.text.size() > 1 && is_digit(field.text[1])) padded_width = field.text.size();
  if (first_numbers.empty() || (first_numbers.size() == 1 && first_numbers[0].first != number))
    first_numbers.emplace_back(number, field.text);
  return number;
}

bool CellParser::is_full() const { return words.size() > limits::words && !unlimited; }

double CellParser::parse_word(std::string_view field) {
  if (const auto found = known.find(field); found != known.end()) return found->second;
  const auto remember = [&](double cell) { return known.emplace(field, cell).first->second; };
  const bool full = is_full() && !is_summary_word(field);
  const bool is_declared = !full && !field.empty() && field != "?" && std::ranges::count(declared, field) > 0;
  if (!missing_words_.empty() && std::ranges::count(missing_words_, core::lower(field)) > 0) return remember(gap);
  if (!is_declared && is_missing(field)) return remember(field == "NA" ? na_gap : gap);
  if (full) return word_cell(std::uint64_t{1} << 49 | Hash()(field) >> 15);
  if (is_declared) return add_word(field);
  if (!declared.empty() && !unlimited) return remember(parse(declared_form(field)));
  const std::string usual = composed(field);
  return usual == field ? add_word(field) : remember(parse_word(usual));
}

// Hand-made files declare {Yes, No} or {0, 1}, and then write "yes" or "1.0".
std::string_view CellParser::declared_form(std::string_view field) const {
  const auto alike = [wanted = folded(field)](const std::string& level) { return folded(level) == wanted; };
  if (std::ranges::count_if(declared, alike) == 1) return *std::ranges::find_if(declared, alike);
  throw core::Refusal("{} is not among the declared values {}. Correct it, or add it to the declaration.", shown(field),
                      listed(declared));
}

double CellParser::add_word(std::string_view word) {
  words.emplace_back(word);
  return known[words.back()] = word_cell(words.size() - 1);
}

void CellParser::add_missing(std::span<const std::string> texts, Notation their_notation) {
  for (const std::string& one : texts) {
    missing_words_.push_back(core::lower(one));
    if (const auto number = read_number(one, their_notation)) missing_numbers_.push_back(*number);
  }
}

std::string CellParser::text(double cell) const {
  if (is_word(cell)) return code_of(cell) < words.size() ? words[code_of(cell)] : "...";
  for (const auto& [number, spelt] : first_numbers)
    if (number == cell) return spelt;
  return is_gap(cell) ? "" : core::format_number(cell);
}

}  // namespace skewbench::formats
