// One XML part of a workbook as a stream of tags, in bounded memory.
#pragma once

#include "formats/archive/archive.hpp"

namespace skewbench::formats {

// Names come without their namespace's prefix, which each writer chooses for itself.
struct XmlTag {
  std::string_view name;
  const char** attributes;

  // Empty if it is absent.
  std::string_view operator[](std::string_view attribute) const;
};

using OpenTag = std::function<void(const XmlTag&)>;
using CloseTag = std::function<void(std::string_view name, std::string_view text)>;  // with the text since the last tag

// Refuses a part that is absent, malformed or too large.
void read_xml(const Archive& book, std::string_view part, const OpenTag& open, const CloseTag& close = {});

[[noreturn]] void refuse_workbook(const Archive& book, std::string_view cause);

}  // namespace skewbench::formats
