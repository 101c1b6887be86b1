// Files that are no table in a format that Skewbench reads, known by their first bytes.
#pragma once

#include <string_view>

namespace skewbench::data {

// Each refuses such a file, naming its kind and what to do instead.
void refuse_known_binary(std::string_view file, std::string_view start);  // on the bytes as they are
void refuse_other_text(std::string_view file, std::string_view start);    // once they are decoded

}  // namespace skewbench::data
