// How long a study will take, and how much memory, from a short trial of each method on growing samples of the rows.
#pragma once

#include "study/plan.hpp"

namespace skewbench::run {

using Cells = std::vector<study::CellId>;

struct Forecast {
  std::vector<double> fit_seconds;  // for each series of the layout; empty where the study is too small to try
  std::vector<std::string> warnings;

  // Of some of the cell's fits, in seconds or else in the plan's own unit.
  double cost(const study::Plan& plan, study::CellId cell, std::size_t fits) const {
    return static_cast<double>(fits) * (fit_seconds.empty() ? plan.fit_cost(cell) : fit_seconds[cell.series]);
  }
};

// "40 s", "12 min" or "3.5 h".
std::string duration(double seconds);

Forecast forecast(const study::Plan& plan, const Cells& cells, unsigned workers);

}  // namespace skewbench::run
