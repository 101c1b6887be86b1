// The ways to scale numeric features.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>

#include "core/error.hpp"
#include "core/text.hpp"

namespace skewbench::core {

// All but minmax_all are learnt from training rows.
enum class Scale : std::uint8_t { standard, minmax, minmax_all, none };

inline const std::array<std::string, 4> scale_names{"standard", "minmax", "minmax-all", "none"};

inline const std::string& name(Scale scale) { return scale_names.at(static_cast<std::size_t>(scale)); }

// Refuses an unknown name; the caller adds the place.
inline Scale parse_scale(std::string_view text) {
  const auto* found = std::ranges::find(scale_names, text);
  if (found == scale_names.end()) throw Refusal("there is no scaling \"{}\". {}", text, suggest(text, scale_names));
  return static_cast<Scale>(found - scale_names.begin());
}

}  // namespace skewbench::core
