// Timing each stage of each method, one call at a time, on growing numbers of rows.
#pragma once

#include "process/meter.hpp"
#include "report/timing.hpp"
#include "study/plan.hpp"

namespace skewbench::jobs {

struct TimingOptions {
  int runs = 5;                   // of each call; at least 2
  std::vector<std::size_t> rows;  // the numbers of training rows; empty for all of them and up to four halvings
  std::function<void(const std::string&)> progress = [](const std::string&) {};  // told what is timed next
};

// Trains on the first split's training rows, or a stratified part of them, and always scores all of its test rows.
report::Timings time_study(const study::Plan& plan, const TimingOptions& options);

struct TimedCase {
  std::string name;
  std::size_t rows = 0;
  std::vector<process::Usage> calls;  // none if it failed
  std::string failure;
};

// In Google Benchmark's format.
std::string benchmark_json(std::span<const TimedCase> cases);

}  // namespace skewbench::jobs
