// The pieces of a LaTeX file for \input into a paper that loads only booktabs and graphicx.
#pragma once

#include <string>
#include <string_view>

#include "render/document.hpp"

namespace skewbench::render {

// Opens every file, and defines what the pieces below use.
extern const std::string_view latex_preamble;

// Text as it is. The second lets a line break inside a long name.
std::string escape_latex(std::string_view text);
std::string latex_prose(std::string_view text);

// Defines a command that sets this text as a paragraph.
std::string latex_macro(const std::string& name, const std::string& text);

// Labelled tab:PREFIXID. A table too large for a page is turned or cut into floats with one number, and never shrunk
// below 7 pt.
std::string latex_table(const Table& table, std::string_view prefix);

// Labelled fig:PREFIXNAME. It shows figures/NAME.pdf beside the file that holds it, after a sentence that it shows
// its subject. Both are left out without that file.
std::string latex_figure(const Figure& figure, std::string_view prefix);

}  // namespace skewbench::render
