#include "data/label/classes.hpp"

#include "core/text.hpp"

namespace skewbench::data {

using namespace formats;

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
