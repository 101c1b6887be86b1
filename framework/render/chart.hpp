// Figures as SVG text: line and scatter plots, heat maps, intervals, and the diagram of ranks.
#pragma once

#include <cmath>
#include <optional>
#include <vector>

#include "core/matrix.hpp"
#include "render/canvas.hpp"

namespace skewbench::render {

struct Axis {
  std::string label{};
  bool log = false;
  std::optional<double> low{};  // an end that is not given follows the data
  std::optional<double> high{};
  std::vector<std::string> names{};  // if any, the ticks at 0, 1, 2 and so on

  bool can_show(double value) const;
};

struct Tick {
  double value = 0;
  std::string label;
};

// From an axis's values to places along it.
class AxisScale {
 public:
  // The values must be ones that the axis can show.
  AxisScale(const Axis& axis, std::span<const double> values);

  // 0 at the low end and 1 at the high end.
  double share(double value) const;

  // Round values, at most `most` of them.
  std::vector<Tick> ticks(std::size_t most) const;

 private:
  bool log_;
  std::vector<std::string> names_;
  double low_;  // as logarithms on a logarithmic axis
  double high_;
};

struct Whisker {
  double low = 0;
  double high = 0;
};

struct Trace {
  enum class Look {
    line,    // joined, with a marker at every point
    curve,   // joined, with a few markers to tell it by
    points,  // markers alone
    cloud,   // many small, translucent markers
    guide,   // a grey dashed line to compare with
  };
  std::string label{};  // in the legend, unless it is empty
  Style style{};
  Look look = Look::line;
  std::vector<Point> points{};       // those that an axis cannot show, such as 0 on a logarithmic one, are left out
  std::string aside{};               // follows the label in the legend
  std::vector<Whisker> intervals{};  // of y: none, or one for each point
};

struct Panel {
  std::string title{};
  Axis x{};
  Axis y{};
  std::vector<Trace> traces{};
};

// A grid of panels, which up to twelve fit the width of a page. Traces with the same label share an entry in the
// legend.
std::string draw_chart(const std::string& title, std::vector<Panel> panels);

// The axes give the names of the columns and rows. A higher value is darker, and each grid's highest is bold.
struct HeatMap {
  struct Cell {
    double value = NAN;  // no shade
    std::string text{};
  };

  struct Grid {
    std::string title;
    std::vector<Cell> cells;  // row by row, from the top
  };

  std::string title;
  Axis x;
  Axis y;
  std::vector<Grid> grids{};  // at least one
  Style style{};
};

std::string draw_heat_map(const HeatMap& map);

// The critical-difference diagram of Demšar (JMLR 7, 2006).
struct RankDiagram {
  struct Item {
    std::string label;
    Style style{};
    double rank = 0;
  };

  // Neighbouring items, the last included, that one bar joins.
  struct Group {
    std::size_t first = 0;
    std::size_t last = 0;
  };

  std::string title;
  std::vector<Item> items;  // at least two, the lowest rank first
  std::vector<Group> groups;
  double critical_difference = 0;
  std::string note{};  // under the drawing, which may be used without its caption
};

std::string draw_ranks(const RankDiagram& diagram);

struct Interval {
  std::string label;
  double value = 0;
  double low = 0;
  double high = 0;
  Style style{};
};

// A named row for each value, from the top down. A dashed line stands at `guide`.
std::string draw_intervals(const std::string& title, const std::string& axis, const std::vector<Interval>& rows,
                           std::optional<double> guide = std::nullopt);

}  // namespace skewbench::render
