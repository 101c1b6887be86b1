// The critical-difference diagram of Demšar (JMLR 7, 2006).
#pragma once

#include <string>
#include <vector>

namespace skewbench::report {

struct RankDiagram {
  struct Item {
    std::string label;
    std::size_t style = 0;
    double rank = 0;
  };

  // Neighbouring items, the last included, that one bar joins.
  struct Group {
    std::size_t first = 0;
    std::size_t last = 0;
  };

  std::string title;
  std::vector<Item> items;  // at least two, the lowest rank first
  std::vector<Group> groups;
  double critical_difference = 0;
  std::string note{};  // under the drawing, which may be used without its caption
};

std::string draw_ranks(const RankDiagram& diagram);

}  // namespace skewbench::report
