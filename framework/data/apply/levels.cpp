#include "data/apply/levels.hpp"

#include "core/text.hpp"

namespace skewbench::data {
namespace {

using namespace formats;

// The same for two spellings of one value, also under two decimal marks.
std::string likeness(Field field, Notation notation) {
  const std::optional<double> number = read_number(field, notation);
  return number ? core::format_number(*number) : folded(unguarded(field.text));
}

}  // namespace

Levels::Levels(std::span<const std::string> levels, Notation trained, CellParser parser) : parser_(std::move(parser)) {
  parser_.verbatim = true;
  for (const std::string& level : levels) {
    parser_.add_word(level);
    const auto [entry, is_first] = alike_.emplace(likeness({level}, trained), count_++);
    if (!is_first) entry->second = new_level;
  }
}

double Levels::find(Field field) {
  const double cell = parser_.parse(field);
  if (is_gap(cell)) return gap;
  if (code_of(cell) < count_) return static_cast<double>(code_of(cell));
  const auto found = alike_.find(likeness(field, parser_.style.notation));
  return found == alike_.end() ? new_level : found->second;
}

}  // namespace skewbench::data
