// Reading a study from TOML. Anything unknown or malformed is refused, with its line.
#pragma once

#include <filesystem>
#include <string_view>

#include "study/study.hpp"

namespace skewbench::study {

// `file` is named in messages, and paths in the study are relative to it.
Study parse_study(std::string_view text, const std::filesystem::path& file, const host::Registry& registry);

}  // namespace skewbench::study
