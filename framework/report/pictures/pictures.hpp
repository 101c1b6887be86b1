// The figures of a report. One that a study has no use for is left out.
#pragma once

#include "report/phrases.hpp"

namespace skewbench::report {

Document interval_figure(const Analysis& study);
Figure rank_figure(const Analysis& study, const Ranking& ranking, const std::string& name, const std::string& title);

// Reliability and costs.
Document decision_figures(const Analysis& study);

// The curves, and quality against time.
Document curve_figures(const Analysis& study);

// A metric against a parameter: one that is tuned on the test rows, or one that the study varies.
Document sweep_figures(const Analysis& study);
Document variation_figures(const Analysis& study);

}  // namespace skewbench::report
