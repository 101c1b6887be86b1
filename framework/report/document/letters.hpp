// Text as characters rather than bytes, for the formats that measure or escape it.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace skewbench::report {

// Valid UTF-8 without control characters; a line break or tab becomes a space.
std::string one_line(std::string_view text);

struct Letter {
  char32_t code = 0;
  std::string_view bytes;
};

// Takes the first character off text that is valid UTF-8 and not empty.
Letter take_letter(std::string_view& text);

// The columns that it takes on a terminal: 0 for an accent, 2 for a Chinese character.
std::size_t display_width(char32_t code);
std::size_t display_width(std::string_view text);

// Safe as the text or a quoted attribute of HTML and SVG.
std::string escape_xml(std::string_view text);

// Safe in a paragraph, caption or table of LaTeX that follows the opening lines of to_latex().
std::string escape_latex(std::string_view text);

// Lower-case ASCII letters, digits and single hyphens; it may be empty.
std::string slug(std::string_view text);

}  // namespace skewbench::report
