// Labelled rows in a plane, in panels that share their axes, with the regions that a classifier gives each class.
#pragma once

#include <array>
#include <cstdint>

#include "core/matrix.hpp"
#include "render/chart.hpp"

namespace skewbench::render {

// The rows of one class that met one fate.
struct Cloud {
  enum class Fate : std::uint8_t { removed, added, kept };
  std::uint8_t label = 0;
  Fate fate = Fate::kept;
  std::vector<Point> points{};
};

// A classifier's decisions at side × side points that span the axes, row by row from the bottom left.
struct Regions {
  std::size_t side = 0;
  core::Labels winners{};
  std::vector<double> leads{};  // of the winner's score over the next

  void fields(auto& visit) { visit(side, winners, leads); }
};

// The closed lines around one class's regions, in the unit square.
std::vector<std::vector<Point>> outline_regions(const Regions& regions, std::uint8_t label);

struct ScatterPanel {
  std::string title;
  std::string subtitle;
  std::vector<Cloud> clouds;
  Regions regions{};
  bool stands_out = false;  // in a red frame
};

struct Scatter {
  std::string title;
  Axis x;  // each with both ends
  Axis y;
  std::vector<std::string> classes;
  core::Labels order;    // of the classes, from the one that lies at the back
  std::string boundary;  // what the legend calls the regions' edge
  std::vector<ScatterPanel> panels;
};

std::string draw_scatter(const Scatter& scatter);

// The plane of the two leading principal components.
struct PrincipalPlane {
  explicit PrincipalPlane(core::Matrix rows);

  Point place(std::span<const double> row) const;

  std::vector<double> centre;
  std::array<std::vector<double>, 2> axes;
  std::array<double, 2> shares{};  // of the variance
};

}  // namespace skewbench::render
