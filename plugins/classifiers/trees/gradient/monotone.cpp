#include "monotone.hpp"

#include <algorithm>
#include <optional>
#include <stdexcept>

namespace skewbench::trees::gradient {
namespace {

bool ends_an_item(std::string_view rest) {
  const std::size_t next = rest.find_first_not_of(' ');
  return next == std::string_view::npos || (next > 0 && (rest[next] == '+' || rest[next] == '-'));
}

// A name may hold spaces and signs, so the longest that fits is the one meant.
std::optional<std::size_t> column_at_start(std::string_view text, std::span<const std::string> names) {
  std::optional<std::size_t> found;
  for (std::size_t column = 0; column < names.size(); ++column) {
    const std::string& name = names[column];
    const bool fits = text.starts_with(name) && ends_an_item(text.substr(name.size()));
    if (fits && (!found || name.size() > names[*found].size())) found = column;
  }
  return found;
}

std::string some_of(std::span<const std::string> names) {
  constexpr std::size_t most_shown = 20;
  std::string list;
  for (const std::string& name : names.first(std::min(names.size(), most_shown)))
    list += (list.empty() ? "" : ", ") + name;
  return names.size() > most_shown ? list + ", ..." : list;
}

[[noreturn]] void refuse(std::string_view given, const std::string& cause) {
  throw std::runtime_error("monotone: \"" + std::string(given) + "\" " + cause);
}

}  // namespace

std::vector<int> read_directions(std::string_view text, std::span<const std::string> names,
                                 std::span<const std::size_t> levels) {
  std::vector<int> directions(names.size());
  const std::string listed = some_of(names) + ".";
  while (text.find_first_not_of(' ') != std::string_view::npos) {
    text.remove_prefix(text.find_first_not_of(' '));
    const bool has_sign = text[0] == '+' || text[0] == '-';
    const std::optional<std::size_t> column = has_sign ? column_at_start(text.substr(1), names) : std::nullopt;
    if (!column)
      refuse(text,
             "does not start with + or - and a column's name. Write it as \"+age -income\", with spaces between. "
             "The columns are " +
                 listed);
    const std::string& name = names[*column];
    if (levels[*column] > 0) refuse(name, "is a category, whose levels have no order. Leave it out.");
    if (directions[*column] != 0) refuse(name, "is given twice. Keep one.");
    directions[*column] = text[0] == '+' ? 1 : -1;
    text.remove_prefix(1 + name.size());
  }
  return directions;
}

}  // namespace skewbench::trees::gradient
