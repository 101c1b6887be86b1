#include "run/progress.hpp"

#include <unistd.h>

#include "core/files.hpp"

namespace skewbench::run {
namespace {

constexpr std::string_view erase_line = "\r\x1b[K";

}  // namespace

Progress::Progress(const study::Plan& plan, const std::vector<study::CellId>& cells, const Forecast& forecast)
    : plan_(plan),
      forecast_(forecast),
      methods_(plan.study.methods.size()),
      total_(cells.size()),
      on_terminal_(isatty(STDERR_FILENO) == 1) {
  for (const study::CellId cell : cells)
    methods_[plan.series(cell).method].left += forecast.cost(plan, cell) * static_cast<double>(plan.count_fits(cell));
}

Progress::~Progress() {
  if (on_terminal_ && shown_ != start_) core::write_all(STDERR_FILENO, erase_line);
}

void Progress::fits_done(study::CellId cell, std::size_t fits, double seconds) {
  const double work = forecast_.cost(plan_, cell) * static_cast<double>(fits);
  Pace& pace = methods_[plan_.series(cell).method];
  pace = {pace.left - work, pace.done + work, pace.seconds + seconds};
}

void Progress::cell_done(study::CellId cell, std::size_t fits_skipped, bool ok) {
  methods_[plan_.series(cell).method].left -= forecast_.cost(plan_, cell) * static_cast<double>(fits_skipped);
  ++done_;
  failed_ += ok ? 0 : 1;
}

// A method that has not run yet is taken to go at the average pace.
std::optional<double> Progress::seconds_left() const {
  Pace all;
  for (const Pace& pace : methods_) all = {0, all.done + pace.done, all.seconds + pace.seconds};
  if (all.done <= 0 || all.seconds <= 0) return std::nullopt;
  double work = 0;
  for (const Pace& pace : methods_)
    work += std::max(pace.left, 0.0) * (pace.done > 0 ? pace.seconds / pace.done : all.seconds / all.done);
  return work / all.seconds * Seconds(Clock::now() - start_).count();
}

void Progress::show() {
  const Clock::time_point now = Clock::now();
  if (now - shown_ < (on_terminal_ ? Seconds(0.2) : Seconds(60))) return;
  shown_ = now;
  std::string line = fmt::format("{} of {} cells", done_, total_);
  if (failed_ > 0) line += fmt::format(", {} failed", failed_);
  line += fmt::format(", {} so far", duration(Seconds(now - start_).count()));
  if (const auto left = seconds_left()) line += fmt::format(", about {} left", duration(*left));
  core::write_all(STDERR_FILENO, on_terminal_ ? std::string(erase_line) + line : line + '\n');
}

}  // namespace skewbench::run
