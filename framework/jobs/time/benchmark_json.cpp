// Each case is registered as a benchmark that replays its calls, and the library writes them with their statistics.
#include <benchmark/benchmark.h>

#include <sstream>

#include "core/install.hpp"
#include "core/text.hpp"
#include "jobs/time/bench.hpp"
#include "stats/averages.hpp"

namespace skewbench::jobs {
namespace {

void replay(const TimedCase& timed, std::size_t call, benchmark::State& state) {
  if (timed.calls.empty()) return state.SkipWithError(timed.failure.c_str());
  const process::Usage& usage = timed.calls.at(call);
  while (state.KeepRunning()) state.SetIterationTime(usage.seconds);
  state.counters = {{"rows", static_cast<double>(timed.rows)},
                    {"cpu_seconds", usage.cpu_seconds},
                    {"peak_bytes", static_cast<double>(usage.peak_bytes)},
                    {"added_bytes", static_cast<double>(usage.added_bytes)}};
}

// Puts the call's CPU time in the place of the replay's.
struct ReplayReporter : benchmark::JSONReporter {
  void ReportRuns(const std::vector<Run>& reports) override {
    std::vector<Run> runs = reports;
    for (Run& run : runs) {
      const double calls = run.aggregate_unit == benchmark::kTime ? static_cast<double>(run.iterations) : 1;
      if (const auto cpu = run.counters.extract("cpu_seconds")) run.cpu_accumulated_time = calls * cpu.mapped();
    }
    JSONReporter::ReportRuns(runs);
  }
};

}  // namespace

std::string benchmark_json(std::span<const TimedCase> cases) {
  std::string program = "skewbench";
  char* arguments = program.data();
  int count = 1;
  benchmark::Initialize(&count, &arguments);
  benchmark::AddCustomContext("skewbench", core::version());
  for (const TimedCase& timed : cases) {
    auto next_call = [&timed, call = 0](benchmark::State& state) mutable { replay(timed, call++, state); };
    benchmark::RegisterBenchmark(core::printable(timed.name).c_str(), next_call)
        ->Iterations(1)
        ->Repetitions(std::max<int>(timed.calls.size(), 1))
        ->UseManualTime()
        ->Unit(benchmark::kMillisecond)
        ->ComputeStatistics("mad", stats::median_deviation)
        ->ComputeStatistics("min", [](const std::vector<double>& values) { return std::ranges::min(values); })
        ->ComputeStatistics("max", [](const std::vector<double>& values) { return std::ranges::max(values); });
  }
  std::ostringstream json;
  ReplayReporter reporter;
  reporter.SetOutputStream(&json);
  if (!cases.empty()) benchmark::RunSpecifiedBenchmarks(&reporter, "all");
  benchmark::ClearRegisteredBenchmarks();
  return json.str();
}

}  // namespace skewbench::jobs
