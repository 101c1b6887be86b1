#include "solver.hpp"

#include <algorithm>
#include <numeric>
#include <skewbench/numerics/kernels.hpp>

#include "narrowing.hpp"
#include "shrinking.hpp"

namespace skewbench::svm {
namespace {

constexpr double tolerance = 1e-3;
constexpr std::size_t cache_bytes = std::size_t{256} << 20;

// Up to here, SMO on all rows is quicker than choosing among them.
constexpr std::size_t small_problem = 1200;
static_assert(small_problem <= most_active);

// A larger cost would let the gradient overflow single precision.
constexpr double largest_cost = 1e15;

}  // namespace

Solver::Solver(const numerics::Points& points) : points_(points), rows_(points, points, cache_bytes) {}

bool Solver::is_small() const { return points_.size() <= small_problem; }

std::span<const float> Solver::kernel_among(std::span<const std::uint32_t> active, double gamma) {
  const std::size_t room = numerics::padded(std::min(points_.size(), most_active));
  const std::span<float> block = block_.reserve(room * room);
  if (!is_small()) {
    numerics::gaussian_square(points_.subset(active), gamma, block);
  } else if (gamma != block_gamma_) {
    numerics::gaussian_square(points_, gamma, block);
    block_gamma_ = gamma;
  }
  return block;
}

// Runs SMO on the active rows until their gap is below `goal`, and returns its steps.
std::size_t Solver::improve(std::span<const std::uint32_t> active, double gamma, double bias, double goal) {
  const std::span<const float> kernel = kernel_among(active, gamma);
  std::vector<numerics::Variable> variables(active.size());
  numerics::Floats gradient(numerics::padded(active.size()));
  for (std::size_t i = 0; i < active.size(); ++i) {
    variables[i] = variables_[active[i]];
    gradient[i] = static_cast<float>(gradient_[active[i]] - bias);  // single precision is finest near 0
  }
  // The cap on steps bounds the rounding errors that gather before the gradient is next made exact.
  const std::size_t steps = narrowing_smo(kernel, variables, gradient, static_cast<float>(goal), 50'000);

  std::vector<std::uint32_t> moved;
  std::vector<double> falls;
  moved.reserve(active.size());
  falls.reserve(active.size());
  for (std::size_t i = 0; i < active.size(); ++i) {
    numerics::Variable& variable = variables_[active[i]];
    if (variable.value == variables[i].value) continue;
    moved.push_back(active[i]);
    falls.push_back(variable.value - variables[i].value);
    variable = variables[i];
  }
  if (is_small()) {
    std::vector<const float*> rows(moved.size());
    for (std::size_t i = 0; i < moved.size(); ++i) rows[i] = &kernel[moved[i] * points_.stride()];
    numerics::add_rows(rows, falls, gradient_);
  } else {
    rows_.add(gamma, moved, falls, gradient_);
  }
  return steps;
}

Solution Solver::solve(double gamma, std::span<const std::uint8_t> labels, std::span<const double> costs) {
  const std::size_t count = points_.size();
  variables_.resize(count);
  gradient_.assign(points_.stride(), 0);
  for (std::size_t i = 0; i < count; ++i) {
    const double cost = std::min(costs[i], largest_cost);
    variables_[i] = labels[i] != 0 ? numerics::Variable{0, 0, cost} : numerics::Variable{0, -cost, 0};
    gradient_[i] = labels[i] != 0 ? 1 : -1;
  }

  Active active{std::vector<std::uint32_t>(is_small() ? count : 0), true};
  std::iota(active.rows.begin(), active.rows.end(), 0);
  const std::size_t most_steps = std::max<std::size_t>(10'000'000, 100 * count);
  Standing standing = assess<double>(variables_, gradient_);
  for (std::size_t round = 0, spent = 0; standing.gap() >= tolerance && spent < most_steps; ++round) {
    if (!is_small()) active = shrink(variables_, gradient_, standing, round);
    // There is no use in polishing while rows outside still have to move.
    const double goal = std::max(0.9 * tolerance, active.complete ? 0 : 0.15 * standing.gap());
    const std::size_t steps = improve(active.rows, gamma, standing.bias, goal);
    standing = assess<double>(variables_, gradient_);
    if (steps == 0) break;
    spent += std::max(steps, active.rows.size());
  }

  Solution solution{{}, {}, standing.bias, standing.gap() < tolerance};
  solution.support.reserve(count);
  solution.coefficients.reserve(count);
  for (std::uint32_t i = 0; i < count; ++i) {
    if (variables_[i].value == 0) continue;
    solution.support.push_back(i);
    solution.coefficients.push_back(variables_[i].value);
  }
  return solution;
}

}  // namespace skewbench::svm
