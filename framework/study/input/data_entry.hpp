// An item of a study's `data`: which sets it names, how to read and split them, and its own lists.
#pragma once

#include "study/study.hpp"

namespace skewbench::study {

bool is_data_option(std::string_view key);

// The sets that the node names, each with how to read it. The last of the study's layers is that of the flags.
std::vector<data::Source> read_sources(const Node& node, Layers layers);

// The same, each with its split and its lists.
std::vector<DataEntry> read_data(const Node& node, Layers layers, const Grid& grid, std::vector<std::string>& notices);

}  // namespace skewbench::study
