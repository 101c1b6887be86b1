// Pictures of what samplers do to one data set.
#pragma once

#include "jobs/resample.hpp"

namespace skewbench::jobs {

// Reads the data. Refuses a method that has anything to tune, or no one set of rows to draw.
study::Plan plan_plot(study::Study study, const study::Tell& tell);

// An SVG with a panel for each method, and its decision boundary. Throws std::runtime_error if a method fails.
std::string plot_methods(const study::Plan& plan, const study::Tell& tell);

// An SVG of the original rows and the new ones.
std::string plot_rows(const study::Plan& plan, const Resampled& resampled);

}  // namespace skewbench::jobs
