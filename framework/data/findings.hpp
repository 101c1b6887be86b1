// How the steps of reading say what they found.
#pragma once

#include <fmt/core.h>

#include "core/finding.hpp"

namespace skewbench::data {

using Names = std::vector<std::string>;

// Adds a notice about these columns. The caller may raise its level.
template <class... Arguments>
core::Finding& note(core::Findings& findings, std::string code, Names columns, fmt::format_string<Arguments...> format,
                    Arguments&&... arguments) {
  std::string text = fmt::format(format, std::forward<Arguments>(arguments)...);
  return findings.emplace_back(core::Finding{std::move(code), std::move(text), std::move(columns)});
}

}  // namespace skewbench::data
