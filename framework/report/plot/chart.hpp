// Line and scatter plots: one panel or a grid of them, above a shared legend.
#pragma once

#include <string>
#include <vector>

#include "report/plot/canvas.hpp"
#include "report/plot/scale.hpp"

namespace skewbench::report {

struct Series {
  enum class Kind {
    line,    // joined, with a marker at every point
    curve,   // joined, with a few markers to tell it by
    points,  // markers alone
    cloud,   // many small, translucent markers
    guide,   // a grey dashed line to compare with
  };
  std::string label{};    // in the legend, unless it is empty
  std::size_t style = 0;  // picks the colour and marker
  Kind kind = Kind::line;
  std::vector<Point> points{};  // those that an axis cannot show, such as 0 on a logarithmic one, are left out
};

struct Panel {
  std::string title{};
  Axis x{};
  Axis y{};
  std::vector<Series> series{};
  bool name_points = false;  // write each series's label beside its last point, where there is room
};

// The SVG text of a figure. Series with the same label share an entry in the legend. Panels that come in runs of two
// to four get a row for each run.
std::string draw_chart(const std::string& title, const std::vector<Panel>& panels, std::size_t run = 1);

}  // namespace skewbench::report
