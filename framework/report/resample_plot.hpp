// A picture of what samplers did to a data set's rows.
#pragma once

#include "render/scatter.hpp"

namespace skewbench::report {

struct PlacedRow {
  render::Point place;
  std::uint8_t label = 0;
};

struct Resampling {
  std::string method;
  core::Rows kept;  // among the original rows; one may come several times
  std::vector<PlacedRow> added;
  render::Regions regions{};
  bool control = false;
};

struct ResamplePlot {
  const core::Dataset& dataset;
  render::Axis x;
  render::Axis y;
  std::vector<PlacedRow> original;
  std::vector<Resampling> panels;
  std::string classifier{};  // "svm" or "each classifier", if the panels have regions
  bool projected = false;    // the plane is not the whole of the rows
  std::size_t fitted = 0;    // the rows that a classifier was fitted to, if those were not all
};

// Gives the axes ends that hold all rows, but for a few that lie so far out that they would squeeze the rest.
void frame_rows(ResamplePlot& plot);

// A sentence or two, which say what the picture leaves out too.
std::string describe(const ResamplePlot& plot);

std::string draw(const ResamplePlot& plot);

}  // namespace skewbench::report
