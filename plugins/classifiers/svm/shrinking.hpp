// How far the dual is from its optimum, and which rows to work on next. At the optimum there is a bias such that no row
// that can rise has a gradient above it, and none that can fall has one below it.
#pragma once

#include <cstdint>
#include <span>
#include <vector>
#include "smo.hpp"

namespace skewbench::svm {

struct Standing {
  double highest = 0;  // gradient among the rows that can rise
  double lowest = 0;   // among those that can fall
  std::size_t highest_row = 0;
  std::size_t lowest_row = 0;
  double bias = 0;
  std::size_t free = 0;  // rows that can do both

  double gap() const { return highest - lowest; }
};

// `Real` is float or double.
template <class Real>
Standing assess(std::span<const numerics::Variable> variables, std::span<const Real> gradient);

inline constexpr std::size_t most_active = 2320;

struct Active {
  std::vector<std::uint32_t> rows;  // ascending
  bool complete = false;            // whether they include every row that is likely to move
};

// The free rows and some of those that press against a bound, always with the pair that makes the gap.
Active shrink(std::span<const numerics::Variable> variables, std::span<const double> gradient, const Standing& standing,
              std::size_t round);

}  // namespace skewbench::svm
