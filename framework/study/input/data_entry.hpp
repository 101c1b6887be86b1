// An item of a study's `data`: which sets it names, how to read and split them, and its own lists.
#pragma once

#include "study/study.hpp"

namespace skewbench::study {

// One entry for each set that the node names. The last of the study's layers is that of the flags.
std::vector<DataEntry> read_data(const Node& node, Layers layers, const Grid& grid, std::vector<std::string>& notices);

}  // namespace skewbench::study
