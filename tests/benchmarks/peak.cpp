// The most multiply-adds that one core does at the active SIMD level: independent chains that never leave the
// registers.
#include <benchmark/benchmark.h>

#include "dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "peak.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "vector-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace skewbench::numerics::HWY_NAMESPACE {
namespace {

// Returns how many it did.
std::size_t multiply_adds(float factor, float* result) {
  constexpr std::size_t chains = 12;
  constexpr std::size_t steps = 10'000;
  FloatVector sums[chains];
#pragma GCC unroll 12
  for (std::size_t c = 0; c < chains; ++c) sums[c] = splat(factor * static_cast<float>(c + 5));
  for (std::size_t step = 0; step < steps; ++step) {
#pragma GCC unroll 12
    for (FloatVector& sum : sums) sum = hn::MulAdd(sum, splat(factor), splat(1));
  }
  FloatVector total = splat(0);
#pragma GCC unroll 12
  for (const FloatVector& sum : sums) total = total + sum;
  store(total, result);
  return chains * steps * lanes;
}

}  // namespace
}  // namespace skewbench::numerics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace skewbench::numerics {
namespace {

SKEWBENCH_EXPORT(multiply_adds);

void multiply_add_peak(benchmark::State& state) {
  Floats result(tile);
  float factor = 0.5F;
  std::size_t done = 0;
  while (state.KeepRunning()) {
    benchmark::DoNotOptimize(factor);
    done += SKEWBENCH_DISPATCH(multiply_adds)(factor, result.data());
    benchmark::DoNotOptimize(result.data());
  }
  state.counters["multiply_adds"] = {static_cast<double>(done), benchmark::Counter::kIsRate};
}
BENCHMARK(multiply_add_peak);

}  // namespace
}  // namespace skewbench::numerics
#endif
