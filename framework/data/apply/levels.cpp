#include "data/apply/levels.hpp"

#include <algorithm>
#include <array>

#include "core/text.hpp"

namespace skewbench::data {
namespace {

using namespace formats;

// The same for two spellings of one value, also under two decimal marks.
std::string likeness(Field field, Notation notation) {
  const std::optional<double> number = read_number(field, notation);
  return number ? core::format_number(*number) : folded(unguarded(field.text));
}

// The spellings of a truth value, as `likeness` gives them. Empty for any other text.
std::span<const std::string_view> truth_spellings(const std::string& key) {
  static constexpr std::array<std::array<std::string_view, 5>, 2> spellings{
      {{"0", "false", "f", "no", "n"}, {"1", "true", "t", "yes", "y"}}};
  for (const auto& alike : spellings)
    if (std::ranges::count(alike, key) > 0) return alike;
  return {};
}

}  // namespace

Levels::Levels(std::span<const std::string> levels, Notation trained, CellParser parser) : parser_(std::move(parser)) {
  parser_.verbatim = true;
  for (const std::string& level : levels) {
    parser_.add_word(level);
    const auto [entry, is_first] = alike_.emplace(likeness({level}, trained), count_++);
    if (!is_first) entry->second = new_level;
  }
  // In a column of truth values alone, 1 and Yes are the True of training.
  const auto is_truth = [](const auto& entry) { return entry.first.empty() || !truth_spellings(entry.first).empty(); };
  if (!std::ranges::all_of(alike_, is_truth)) return;
  for (const auto& [key, level] : std::vector(alike_.begin(), alike_.end()))
    for (const std::string_view spelling : truth_spellings(key)) alike_.emplace(spelling, level);
}

double Levels::find(Field field) {
  const double cell = parser_.parse(field);
  if (is_gap(cell)) return gap;
  if (code_of(cell) < count_) return static_cast<double>(code_of(cell));
  const auto found = alike_.find(likeness(field, parser_.style.notation));
  return found == alike_.end() ? new_level : found->second;
}

}  // namespace skewbench::data
