#include "data/label/classes.hpp"

#include "core/text.hpp"
#include "data/columns/ids.hpp"

namespace skewbench::data {
namespace {

using namespace formats;

// Takes off what two lists have in common at their start and at their end.
template <class List>
void keep_difference(List& one, List& other) {
  const auto [first, others_first] = std::ranges::mismatch(one, other);
  one.erase(one.begin(), first);
  other.erase(other.begin(), others_first);
  for (; !one.empty() && !other.empty() && one.back() == other.back(); other.pop_back()) one.pop_back();
}

// Whether the words that differ do so in their spacing, in one letter or in the order of two. Short words and those
// with digits are codes, such as "type B" and "ME2", whose neighbours are other codes.
bool is_slip(const std::string& typed, const std::string& meant, std::size_t fewest_letters) {
  Names typed_words = words_of(core::lower(typed));
  Names meant_words = words_of(core::lower(meant));
  const bool is_graded = (typed + meant).find_first_of("+<>0123456789") != npos;  // as "Baa" and "Baa+" are
  if (typed_words == meant_words) return meant.size() >= 4 && !is_graded;
  keep_difference(typed_words, meant_words);
  std::string one = core::join(typed_words, "");
  std::string other = core::join(meant_words, "");
  if (other.size() < fewest_letters) return false;
  keep_difference(one, other);
  if ((one + other).find_first_of(digits) != npos) return false;
  return (one.size() <= 1 && other.size() <= 1) || (one.size() == 2 && other == std::string{one[1], one[0]});
}

}  // namespace

Classes classes_of(const Grid& grid, std::size_t column, std::size_t most) {
  Classes classes;
  for (const Value& value : grid.values(column, most)) classes.push_back({value, grid.text(column, value.cell)});
  std::ranges::stable_sort(classes, std::greater(), &Class::count);
  return classes;
}

bool is_ticked(const Grid& grid, std::size_t column) {
  if (!grid.parsers[column].known.contains("")) return false;
  const Classes classes = classes_of(grid, column, 1);
  return classes.size() == 1 && 2 * classes[0].count < grid.rows();
}

std::string describe(const Classes& classes) {
  constexpr std::size_t most = 10;
  std::vector<std::string> parts;
  for (const Class& one : std::span(classes).first(std::min(most, classes.size())))
    parts.push_back(fmt::format("{} ({})", shown(one.name), core::counted(one.count, "row")));
  return core::join(parts, ", ") + (classes.size() > most ? ", ..." : "");
}

std::map<std::string, const Class*> by_meaning(const Classes& classes) {
  std::map<std::string, const Class*> meanings;
  for (const Class& one : classes) meanings.try_emplace(folded(one.name), &one);
  return meanings;
}

const Class* find_class(const Classes& classes, const std::string& value) {
  auto found = std::ranges::find(classes, value, &Class::name);
  if (found == classes.end())
    found = std::ranges::find(classes, folded(value), [](const Class& one) { return folded(one.name); });
  return found == classes.end() ? nullptr : &*found;
}

void doubt_slip(const Grid& grid, const Classes& classes, const Class& one, const std::string& column,
                core::Findings& findings) {
  if (read_number(one.name)) return;
  const auto meant = std::ranges::find_if(classes, [&](const Class& other) {
    return other.count >= 8 * one.count && is_slip(one.name, other.name, one.count == 1 ? 3 : 4);
  });
  if (meant == classes.end()) return;
  note(findings, "label", {column}, "The label {}, first on line {}, may be a slip for {}. If so, correct it.",
       describe({one}), grid.origins[one.first_row].line, describe({*meant}))
      .level = core::Level::doubt;
}

std::optional<double> number_of(const Grid& grid, const Class& one) {
  return is_number(one.cell) ? one.cell : read_number(one.name, grid.header.notation);
}

bool are_counts(const Classes& classes) {
  return classes.size() > 2 && read_number(classes[0].name) == 0 &&
         std::ranges::all_of(classes, [](const Class& one) { return read_count(folded(one.name)).has_value(); });
}

std::optional<bool> satisfies(double number, std::string_view text) {
  if (!text.starts_with('<') && !text.starts_with('>')) return std::nullopt;
  const bool or_equal = text.substr(1).starts_with('=');
  const std::optional<double> bound = read_number(text.substr(or_equal ? 2 : 1));
  if (!bound) return std::nullopt;
  return number == *bound ? or_equal : (number > *bound) == (text[0] == '>');
}

std::optional<bool> is_positive(const LabelSpec& rule, std::string_view label, std::optional<double> number) {
  if (std::ranges::count(rule.classes, label) > 0) return true;
  if (rule.comparisons.empty()) return false;
  if (!number) return std::nullopt;
  return std::ranges::any_of(rule.comparisons,
                             [&](const std::string& text) { return satisfies(*number, text) == true; });
}

void note_unlabelled(core::Findings& findings, const LabelSpec& label, std::size_t rows, std::size_t first_line) {
  note(findings, "unlabelled", {label.name}, "Left out {} with a missing label, the first on line {}.",
       core::counted(rows, "row"), first_line);
}

}  // namespace skewbench::data
