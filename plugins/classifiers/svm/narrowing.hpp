// SMO with ever fewer variables. A step costs as much as there are variables, but most steps go to the few that are
// free. So the kernel among those is copied out, and they are solved by themselves in the same way.
#pragma once

#include <span>
#include "smo.hpp"

namespace skewbench::svm {

// As numerics::smo(), but it may take somewhat more than `most_steps`.
std::size_t narrowing_smo(std::span<const float> kernel, std::span<numerics::Variable> variables,
                          std::span<float> gradient, float tolerance, std::size_t most_steps);

}  // namespace skewbench::svm
