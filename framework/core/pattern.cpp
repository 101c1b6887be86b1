#include "core/pattern.hpp"

#include <fnmatch.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/text.hpp"

namespace skewbench::core {

bool matches(std::string_view pattern, std::string_view name) {
  std::string escaped;
  for (const char letter : pattern) escaped.append(letter == '[' || letter == '\\', '\\') += letter;
  return fnmatch(escaped.c_str(), std::string(name).c_str(), 0) == 0;
}

std::vector<std::size_t> matching(std::span<const std::string> patterns, std::span<const std::string> names,
                                  std::string_view noun) {
  for (const std::string& pattern : patterns)
    if (std::ranges::none_of(names, [&](const std::string& name) { return matches(pattern, name); }))
      throw Refusal("no {} matches \"{}\". {}", noun, pattern, suggest(pattern, names));
  std::vector<std::size_t> places;
  for (std::size_t i = 0; i < names.size(); ++i)
    if (patterns.empty() || std::ranges::any_of(patterns, [&](const auto& one) { return matches(one, names[i]); }))
      places.push_back(i);
  return places;
}

}  // namespace skewbench::core
