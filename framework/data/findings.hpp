// What reading a table finds: how a step says it, which findings stop a command, and how they are printed.
#pragma once

#include <fmt/core.h>

#include "data/options.hpp"

namespace skewbench::data {

using Names = std::vector<std::string>;

// Adds a notice about these columns. The caller may raise its level.
template <class... Arguments>
core::Finding& note(core::Findings& findings, std::string code, Names columns, fmt::format_string<Arguments...> format,
                    Arguments&&... arguments) {
  std::string text = fmt::format(format, std::forward<Arguments>(arguments)...);
  return findings.emplace_back(core::Finding{std::move(code), std::move(text), std::move(columns)});
}

// `--name value`, as a shell and the program would take it.
std::string flag(std::string_view name, std::string_view value);

// Lowers the doubts that the options allow to warnings.
void allow_doubts(core::Findings& findings, const Options& options);

// Refuses `source` if a doubt is left, with each one's way out.
void stop_at_doubts(const core::Findings& findings, std::string_view source, std::string_view afterword = "");

// A line for each, starting with its level: doubts, warnings, notices, and last the routine notices in one line.
Names lines_of(const core::Findings& findings);

}  // namespace skewbench::data
