#include "formats/letter_case.hpp"

#include <utf8proc.h>

#include <array>

namespace skewbench::formats {

std::set<std::string> in_each_case(const std::string& text) {
  std::array<std::string, 4> forms;
  const auto* bytes = reinterpret_cast<const utf8proc_uint8_t*>(text.data());
  utf8proc_int32_t letter = 0;
  for (utf8proc_ssize_t at = 0, size = 0; at < std::ssize(text); at += size) {
    size = utf8proc_iterate(bytes + at, std::ssize(text) - at, &letter);
    if (size <= 0) return {text};
    const std::array<bool, 4> capital{false, true, at == 0, at == 0 || text[at - 1] == ' ' || text[at - 1] == '-'};
    for (std::size_t form = 0; form < forms.size(); ++form) {
      std::array<utf8proc_uint8_t, 4> encoded{};
      const utf8proc_int32_t cased = capital[form] ? utf8proc_toupper(letter) : utf8proc_tolower(letter);
      forms[form].append(encoded.begin(), encoded.begin() + utf8proc_encode_char(cased, encoded.data()));
    }
  }
  return {text, forms[0], forms[1], forms[2], forms[3]};
}

}  // namespace skewbench::formats
