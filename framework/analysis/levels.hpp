// A study taken apart by its conditions. Methods are only ever compared within a level, such as noise = 0.1, so each
// level is analysed as a study of its own.
#pragma once

#include <deque>

#include "analysis/verdict.hpp"

namespace skewbench::analysis {

struct Level {
  // Of the data sets that have this condition.
  Level(const Measurements& whole, const core::Named& condition);

  core::Outline outline;
  Analysis study;
  Verdict verdict;
};

// A study without conditions has one level. The first is the least altered of the study's first condition.
using Levels = std::deque<Level>;
Levels find_levels(const Measurements& whole);

// The levels of one condition, on the methods and data sets that are ranked at all of them.
struct Condition {
  std::string name;
  std::vector<const Analysis*> levels{};
  Indices methods{};                // the best at the first level first
  std::vector<Indices> datasets{};  // for each level, in its own outline

  Judge judge(std::size_t level) const { return {*levels[level], levels[level]->lead, datasets[level]}; }
};

// Without those whose levels have nothing in common.
std::vector<Condition> find_conditions(const Levels& levels);

}  // namespace skewbench::analysis
