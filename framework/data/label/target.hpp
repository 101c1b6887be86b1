// Which column is the label, and which others might be.
#pragma once

#include "data/grid.hpp"

namespace skewbench::data {

struct Target {
  std::size_t column = 0;
  std::string reason{};               // why it was chosen, where that is a guess
  std::vector<std::size_t> rivals{};  // other plausible columns, the likeliest first
  bool doubtful = false;              // the first of those is as likely
};

// Refuses a table in which no column stands out.
Target find_target(const Grid& grid, const Names& positive);

// A sentence that names the rivals, after a blank. Empty if there are none.
std::string offer_rivals(const Grid& grid, const std::vector<std::size_t>& rivals);

}  // namespace skewbench::data
