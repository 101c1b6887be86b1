// A study's nodes from TOML, and back.
#pragma once

#include "study/input/node.hpp"

namespace skewbench::study {

// Refuses text that is not TOML. `file` is named in messages, and paths start beside it.
Node parse_toml(std::string_view text, const std::filesystem::path& file);

// Of a table whose scalars are whole numbers and texts.
std::string write_toml(const Node& table);

}  // namespace skewbench::study
