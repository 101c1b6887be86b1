#include "narrowing.hpp"

#include <algorithm>
#include <skewbench/numerics/buffer.hpp>
#include <skewbench/numerics/kernels.hpp>

#include "shrinking.hpp"

namespace skewbench::svm {
namespace {

// Steps on all the variables before each look at whether to narrow them, and after coming back.
constexpr std::size_t long_burst = 192;
constexpr std::size_t short_burst = 16;

// With fewer, a step is spent waiting for its own results.
constexpr std::size_t fewest_to_narrow = 96;

// Nobody knows how many steps are left. So it narrows once the steps so far have wasted what narrowing costs.
bool pays_to_narrow(std::size_t from, std::size_t to, std::size_t steps) {
  constexpr std::size_t cost_of_a_copied_value = 4;  // as a multiple of one variable's share of a step
  return 10 * to <= 7 * from && steps * (from - to) >= cost_of_a_copied_value * to * to;
}

// The free variables, and those that would leave their bound at a bias near the present one.
std::vector<std::uint32_t> unsettled(std::span<const numerics::Variable> variables, std::span<const float> gradient,
                                     const Standing& standing) {
  const double slack = 0.15 * standing.gap();
  std::vector<std::uint32_t> rows;
  for (std::uint32_t i = 0; i < variables.size(); ++i) {
    const double urge = gradient[i] - standing.bias;
    if ((urge >= -slack && variables[i].can_rise()) || (urge <= slack && variables[i].can_fall())) rows.push_back(i);
  }
  return rows;
}

// Runs SMO on these rows alone, and then brings every gradient up to date.
std::size_t solve_among(std::span<const std::uint32_t> rows, std::span<const float> kernel,
                        std::span<numerics::Variable> variables, std::span<float> gradient, float tolerance,
                        std::size_t most_steps) {
  const std::size_t stride = numerics::padded(variables.size());
  const std::size_t own_stride = numerics::padded(rows.size());
  numerics::Buffer buffer;
  const std::span<float> own_kernel = buffer.reserve(rows.size() * own_stride);
  std::vector<numerics::Variable> own_variables(rows.size());
  numerics::Floats own_gradient(own_stride);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    own_variables[i] = variables[rows[i]];
    own_gradient[i] = gradient[rows[i]];
    const float* const from = &kernel[rows[i] * stride];
    float* const to = &own_kernel[i * own_stride];
#pragma GCC unroll 4
    for (std::size_t j = 0; j < rows.size(); ++j) to[j] = from[rows[j]];
    std::fill(to + rows.size(), to + own_stride, 0.0F);
  }
  const std::size_t steps = narrowing_smo(own_kernel, own_variables, own_gradient, tolerance, most_steps);

  std::vector<const float*> moved;
  std::vector<double> falls;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    numerics::Variable& variable = variables[rows[i]];
    if (variable.value == own_variables[i].value) continue;
    moved.push_back(&kernel[rows[i] * stride]);
    falls.push_back(variable.value - own_variables[i].value);
    variable = own_variables[i];
  }
  numerics::Doubles sums(gradient.begin(), gradient.end());
  numerics::add_rows(moved, falls, sums);
  std::ranges::transform(sums, gradient.begin(), [](double sum) { return static_cast<float>(sum); });
  return steps;
}

}  // namespace

std::size_t narrowing_smo(std::span<const float> kernel, std::span<numerics::Variable> variables,
                          std::span<float> gradient, float tolerance, std::size_t most_steps) {
  if (variables.size() < fewest_to_narrow) return numerics::smo(kernel, variables, gradient, tolerance, most_steps);
  std::size_t wide_steps = 0;
  std::size_t narrow_steps = 0;
  for (std::size_t burst = long_burst; wide_steps + narrow_steps < most_steps;) {
    const std::size_t steps = numerics::smo(kernel, variables, gradient, tolerance, burst);
    wide_steps += steps;
    if (steps < burst) break;
    const Standing standing = assess<float>(variables, gradient);
    const std::vector<std::uint32_t> rows = unsettled(variables, gradient, standing);
    if (pays_to_narrow(variables.size(), rows.size(), wide_steps)) {
      // The others will want to move again before the gap is much narrower than this.
      const float goal = std::max(tolerance, static_cast<float>(0.03 * standing.gap()));
      narrow_steps += solve_among(rows, kernel, variables, gradient, goal, most_steps - narrow_steps);
      burst = short_burst;
    } else {
      burst = std::max(long_burst, wide_steps / 2);
    }
  }
  return wide_steps + narrow_steps;
}

}  // namespace skewbench::svm
