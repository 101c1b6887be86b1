#include "report/document/letters.hpp"

#include <algorithm>
#include <array>

#include "core/text.hpp"

namespace skewbench::report {
namespace {

struct Span {
  char32_t first;
  char32_t last;
  std::size_t width;
};

// Accents and joiners, then the wide scripts of East Asia and emoji.
constexpr std::array<Span, 12> unusual_widths{{{0x300, 0x36f, 0},
                                               {0x200b, 0x200f, 0},
                                               {0xfe00, 0xfe0f, 0},
                                               {0x3099, 0x309a, 0},
                                               {0x1100, 0x115f, 2},
                                               {0x2e80, 0xa4cf, 2},
                                               {0xac00, 0xd7a3, 2},
                                               {0xf900, 0xfaff, 2},
                                               {0xff00, 0xff60, 2},
                                               {0xffe0, 0xffe6, 2},
                                               {0x1f300, 0x1faff, 2},
                                               {0x20000, 0x3fffd, 2}}};

}  // namespace

std::string one_line(std::string_view text) {
  if (std::ranges::all_of(text, [](char letter) { return letter >= ' ' && letter <= '~'; })) return std::string(text);
  std::string line = core::printable(text);
  std::ranges::replace(line, '\n', ' ');
  std::ranges::replace(line, '\t', ' ');
  return line;
}

Letter take_letter(std::string_view& text) {
  const auto lead = static_cast<unsigned char>(text.front());
  const std::size_t length = lead < 0x80 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
  Letter letter{static_cast<char32_t>(length == 1 ? lead : lead & (0x7f >> length)), text.substr(0, length)};
  for (const char byte : letter.bytes.substr(1)) letter.code = letter.code << 6 | (byte & 0x3f);
  text.remove_prefix(letter.bytes.size());
  return letter;
}

std::size_t display_width(char32_t code) {
  if (code < unusual_widths.front().first) return 1;
  for (const Span& span : unusual_widths)
    if (code >= span.first && code <= span.last) return span.width;
  return 1;
}

std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  while (!text.empty()) width += display_width(take_letter(text).code);
  return width;
}

std::string escape_xml(std::string_view text) {
  std::string result;
  for (const char letter : core::printable(text)) {
    constexpr std::array<std::string_view, 4> entities{"&amp;", "&lt;", "&gt;", "&quot;"};
    const std::size_t special = std::string_view("&<>\"").find(letter);
    result += special < entities.size() ? entities[special] : std::string_view(&letter, 1);
  }
  return result;
}

std::string slug(std::string_view text) {
  std::string result;
  for (const char letter : core::lower(text.substr(0, 60))) {
    const bool kept = (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9');
    if (kept || (!result.empty() && result.back() != '-')) result += kept ? letter : '-';
  }
  if (result.ends_with('-')) result.pop_back();
  return result;
}

}  // namespace skewbench::report
