// Sequential minimal optimisation on a kernel matrix that is all in memory.
//
// It maximises  c.x - x'Kx / 2  over  lower <= x <= upper  with the sum of x held fixed, two variables at a time:
// the one that most wants to rise, and the partner that promises the largest gain (Fan, Chen and Lin, JMLR 6, 2005).
#pragma once

#include <cstddef>
#include <skewbench/numerics/points.hpp>
#include <span>

namespace skewbench::numerics {

struct Variable {
  double value = 0;
  double lower = 0;
  double upper = 0;

  bool can_rise() const { return value < upper; }
  bool can_fall() const { return value > lower; }
};

inline constexpr std::size_t most_smo_variables = 4096;

// `kernel` is Gaussian, with rows padded(variables.size()) apart. `gradient` is c - Kx, padded, and is kept up to date.
// Stops when no gradient that can rise is `tolerance` above one that can fall, or after `most_steps`. Returns the
// steps.
std::size_t smo(std::span<const float> kernel, std::span<Variable> variables, std::span<float> gradient,
                float tolerance, std::size_t most_steps);

}  // namespace skewbench::numerics
