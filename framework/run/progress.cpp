#include "run/progress.hpp"

#include <unistd.h>

#include "core/files.hpp"

namespace skewbench::run {
namespace {

constexpr std::string_view erase_line = "\r\x1b[K";

}  // namespace

Progress::Progress(const study::Plan& plan, const Cells& cells, const Forecast& forecast)
    : plan_(plan), forecast_(forecast), total_(cells.size()), on_terminal_(isatty(STDERR_FILENO) == 1) {
  for (const study::CellId cell : cells) work_ += forecast.cost(plan, cell, plan.count_fits(cell));
}

Progress::~Progress() {
  if (on_terminal_ && shown_ != start_) core::write_all(STDERR_FILENO, erase_line);
}

void Progress::cell_done(study::CellId cell, std::size_t fits_skipped, bool ok) {
  work_ -= forecast_.cost(plan_, cell, fits_skipped);
  ++done_;
  failed_ += ok ? 0 : 1;
}

void Progress::show() {
  const auto now = process::Clock::now();
  if (now - shown_ < process::Seconds(on_terminal_ ? 0.2 : 60)) return;
  shown_ = now;
  const double elapsed = process::Seconds(now - start_).count();
  std::string line = fmt::format("{} of {} cells", done_, total_);
  if (failed_ > 0) line += fmt::format(", {} failed", failed_);
  line += fmt::format(", {} so far", duration(elapsed));
  if (work_done_ > 0) line += fmt::format(", about {} left", duration(elapsed * std::max(work_ / work_done_ - 1, 0.0)));
  core::write_all(STDERR_FILENO, on_terminal_ ? std::string(erase_line) + line : line + '\n');
}

}  // namespace skewbench::run
