// Whole methods on Satimage, through the host. Each call has a session of its own, so no work is shared between calls.
#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <exception>

#include "calling.hpp"

namespace skewbench::testing {
namespace {

struct Halves {
  core::Samples train;
  core::Samples test;
};

// Every fifth row is for testing.
const Halves& satimage() {
  static const Halves halves = [] {
    const core::Samples all = read_samples("satimage");
    Halves result{{core::Matrix(0, all.x.columns), {}}, {core::Matrix(0, all.x.columns), {}}};
    for (std::size_t i = 0; i < all.x.rows; ++i) {
      core::Samples& part = i % 5 == 0 ? result.test : result.train;
      part.x.values.insert(part.x.values.end(), all.x.row(i).begin(), all.x.row(i).end());
      part.y.push_back(all.y[i]);
      ++part.x.rows;
    }
    return result;
  }();
  return halves;
}

// A method may be absent, as libsvm is without its library.
template <class Work>
void time_calls(benchmark::State& state, Work work) {
  try {
    work(satimage());  // loads the plugin
    while (state.KeepRunning()) work(satimage());
  } catch (const std::exception& error) {
    state.SkipWithError(error.what());
  }
}

void sample(benchmark::State& state, const char* spec) {
  time_calls(state, [&](const Halves& data) { benchmark::DoNotOptimize(resample(spec, data.train)); });
}

void classify(benchmark::State& state, const char* spec) {
  time_calls(state,
             [&](const Halves& data) { benchmark::DoNotOptimize(fit_and_score(spec, data.train, data.test.x)); });
}

// What one inner fold of the race asks of one session.
void svm_sweep(benchmark::State& state) {
  time_calls(state, [](const Halves& data) {
    const host::Method method = classifier("svm").method;
    host::Session session = method.open(data.train);
    host::Remarks remarks;
    for (const double gamma : {0.5, 2.0, 8.0}) {
      for (const int cost : {1, 10, 100}) {
        const host::Settings settings = classifier(fmt::format("svm:gamma={},C={}", gamma, cost)).settings;
        benchmark::DoNotOptimize(session.fit(settings, {}, 1, remarks).score(data.test.x));
      }
    }
  });
}
BENCHMARK(svm_sweep)->Unit(benchmark::kMillisecond);

[[maybe_unused]] const bool registered = [] {
  for (const char* spec : {"smote", "pdfos", "borderline-smote", "adasyn", "prowsyn"})
    benchmark::RegisterBenchmark(fmt::format("resample/{}", spec).c_str(), sample, spec)->Unit(benchmark::kMillisecond);
  for (const char* spec : {"svm:gamma=2,C=10", "libsvm:gamma=2,C=10", "kmeans-wlse", "loo-auc-ofs", "pso-ofs",
                           "beta-kernel", "knn", "logistic"})
    benchmark::RegisterBenchmark(fmt::format("fit_and_score/{}", spec).c_str(), classify, spec)
        ->Unit(benchmark::kMillisecond);
  return true;
}();

}  // namespace
}  // namespace skewbench::testing
