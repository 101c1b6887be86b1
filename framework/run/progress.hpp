// How far a run has come, on standard error: one live line on a terminal, and a line a minute in a log.
#pragma once

#include "run/forecast.hpp"

namespace skewbench::run {

class Progress {
 public:
  Progress(const study::Plan& plan, const Cells& cells, const Forecast& forecast);
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  void fits_done(study::CellId cell, std::size_t fits) { work_done_ += forecast_.cost(plan_, cell, fits); }
  void cell_done(study::CellId cell, std::size_t fits_skipped, bool ok);
  bool complete() const { return done_ == total_; }
  void show();

 private:
  const study::Plan& plan_;
  const Forecast& forecast_;
  double work_ = 0;  // in the forecast's unit
  double work_done_ = 0;
  std::size_t total_;  // cells
  std::size_t done_ = 0;
  std::size_t failed_ = 0;
  bool on_terminal_;
  process::Clock::time_point start_ = process::Clock::now();
  process::Clock::time_point shown_ = start_;
};

}  // namespace skewbench::run
