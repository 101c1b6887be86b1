// The SIMD loops alone. An argument is the number of features.
#include <benchmark/benchmark.h>

#include <skewbench/numerics/kernels.hpp>
#include <skewbench/numerics/neighbours.hpp>
#include "classifiers/svm/smo.hpp"

#include "calling.hpp"

namespace skewbench::numerics {
namespace {

constexpr std::size_t block_rows = 96;
constexpr std::size_t block_columns = 1024;

struct Problem {
  core::Samples samples;
  Rows rows;
  Points points;
  double gamma;

  Problem(std::size_t count, std::size_t features)
      : samples(testing::blobs(count / 4, count - count / 4, features, 0.3)),
        rows{samples.x.values.data(), count, features},
        points(rows),
        gamma(0.25 / static_cast<double>(features)) {}
};

// Only the multiply-adds of the distances count; the exponential is overhead.
template <class Work>
void time_block(benchmark::State& state, Work work) {
  const Problem problem(block_columns, state.range(0));
  Floats block(block_rows * block_columns);
  while (state.KeepRunning()) {
    work(problem, block);
    benchmark::DoNotOptimize(block.data());
  }
  state.counters["multiply_adds"] = {static_cast<double>(block.size() * problem.rows.features),
                                     benchmark::Counter::kIsIterationInvariantRate};
}

void kernel_block(benchmark::State& state) {
  time_block(state,
             [](const Problem& p, Floats& out) { gaussian_block(p.points, 0, block_rows, p.points, p.gamma, out); });
}
BENCHMARK(kernel_block)->Arg(8)->Arg(36)->Arg(200);

void distance_block(benchmark::State& state) {
  time_block(state, [](const Problem& p, Floats& out) { squared_distances(p.points, 0, block_rows, p.points, out); });
}
BENCHMARK(distance_block)->Arg(8)->Arg(36);

void weighted_sums(benchmark::State& state) {
  const Problem problem(1024, state.range(0));
  const std::vector<double> weights(1024, 0.5);
  Doubles sums(1024);
  while (state.KeepRunning()) add_gaussians(problem.points, weights, problem.points, problem.gamma, sums);
  state.SetItemsProcessed(state.iterations() * 1024 * 1024);
}
BENCHMARK(weighted_sums)->Arg(8)->Arg(36);

void total_from_distances(benchmark::State& state) {
  const Floats squared(4096, 1.5F);
  while (state.KeepRunning()) benchmark::DoNotOptimize(gaussian_total(squared, 0.7, 0));
  state.SetItemsProcessed(state.iterations() * 4096);
}
BENCHMARK(total_from_distances);

void five_neighbours(benchmark::State& state) {
  const Problem problem(1024, state.range(0));
  while (state.KeepRunning()) benchmark::DoNotOptimize(nearest(problem.rows, problem.rows, 5));
  state.SetItemsProcessed(state.iterations() * 1024);
}
BENCHMARK(five_neighbours)->Arg(8)->Arg(36);

// The argument is the number of variables, and an item is a step.
void smo_steps(benchmark::State& state) {
  const Problem problem(state.range(0), 8);
  const std::size_t count = problem.points.size();
  Floats kernel(count * problem.points.stride());
  gaussian_block(problem.points, 0, count, problem.points, problem.gamma, kernel);
  std::size_t steps = 0;
  while (state.KeepRunning()) {
    std::vector<Variable> variables(count, {0, -100, 0});
    Floats gradient(problem.points.stride(), -1);
    for (std::size_t i = 0; i < count; ++i) {
      if (problem.samples.y[i] == 0) continue;
      variables[i] = {0, 0, 100};
      gradient[i] = 1;
    }
    steps += smo(kernel, variables, gradient, 1e-3F, 50'000);
  }
  state.SetItemsProcessed(static_cast<std::int64_t>(steps));
}
BENCHMARK(smo_steps)->Arg(192)->Arg(512);

}  // namespace
}  // namespace skewbench::numerics
