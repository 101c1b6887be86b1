// How far a run has come, on standard error: one live line on a terminal, and a line a minute in a log.
#pragma once

#include "process/supervisor.hpp"
#include "run/forecast.hpp"

namespace skewbench::run {

class Progress {
 public:
  Progress(const study::Plan& plan, const std::vector<study::CellId>& cells, const Forecast& forecast);
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  void fits_done(study::CellId cell, std::size_t fits, double seconds);
  void cell_done(study::CellId cell, std::size_t fits_skipped, bool ok);
  bool complete() const { return done_ == total_; }
  void show();

 private:
  using Clock = process::Clock;
  using Seconds = process::Seconds;

  // In the forecast's cost units, which mean a different time for each method.
  struct Pace {
    double left = 0;
    double done = 0;
    double seconds = 0;
  };

  std::optional<double> seconds_left() const;

  const study::Plan& plan_;
  const Forecast& forecast_;
  std::vector<Pace> methods_;
  std::size_t total_;
  std::size_t done_ = 0;
  std::size_t failed_ = 0;
  bool on_terminal_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point shown_ = start_;
};

}  // namespace skewbench::run
