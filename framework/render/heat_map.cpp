// Grids of shaded cells, on one scale.
#include <algorithm>
#include <cmath>

#include "render/chart.hpp"

namespace skewbench::render {
namespace {

constexpr double cell_height = 22;
constexpr double above_cells = 26;
constexpr double below_cells = 46;

double widest_name(const std::vector<std::string>& names) {
  double width = 0;
  for (const std::string& name : names) width = std::max(width, text_width(name));
  return std::min(width, 110.0);
}

// What all panels of a map share.
struct HeatScale {
  double lowest = HUGE_VAL;
  double highest = -HUGE_VAL;
  double text_room = 0;

  explicit HeatScale(const HeatMap& map) {
    for (const HeatMap::Grid& grid : map.grids) {
      for (const HeatMap::Cell& cell : grid.cells) {
        lowest = std::fmin(lowest, cell.value);
        highest = std::fmax(highest, cell.value);
        text_room = std::max(text_room, text_width(cell.text, {.bold = true}) + 4);
      }
    }
  }

  // The darkest shade still lets black type be read.
  double opacity(double value) const {
    return 0.05 + 0.6 * (highest > lowest ? (value - lowest) / (highest - lowest) : 0);
  }
};

void draw_grid(Canvas& canvas, const HeatMap& map, const HeatMap::Grid& grid, const HeatScale& scale, Point corner,
               double cell_width) {
  using enum Font::Anchor;
  const std::size_t columns = map.x.names.size();
  const Point size{cell_width * columns, cell_height * map.y.names.size()};
  double best = -HUGE_VAL;
  for (const HeatMap::Cell& cell : grid.cells) best = std::fmax(best, cell.value);
  for (std::size_t i = 0; i < grid.cells.size(); ++i) {
    const auto& [value, text] = grid.cells[i];
    const std::size_t row = i / columns;
    const Point at{corner.x + i % columns * cell_width, corner.y + row * cell_height};
    if (!std::isnan(value))
      canvas.box(at, {cell_width - 1, cell_height - 1}, trace_stroke(map.style).colour, scale.opacity(value));
    if (scale.text_room <= cell_width)
      canvas.text({at.x + cell_width / 2, at.y + cell_height / 2}, text, {.anchor = middle, .bold = value == best});
  }
  const auto stride = static_cast<std::size_t>(std::ceil((widest_name(map.x.names) + 4) / cell_width));
  for (std::size_t i = 0; i < columns; i += stride)
    canvas.text({corner.x + (i + 0.5) * cell_width, corner.y + size.y + 11}, elided(map.x.names[i], 110), {middle});
  for (std::size_t i = 0; i < map.y.names.size(); ++i)
    canvas.text({corner.x - 6, corner.y + (i + 0.5) * cell_height}, elided(map.y.names[i], 110), {end});
  const Font heading{.anchor = middle, .bold = true};
  canvas.text({corner.x + size.x / 2, corner.y - 12}, elided(grid.title, size.x + 30, heading), heading);
  canvas.text({corner.x + size.x / 2, corner.y + size.y + 29}, elided(map.x.label, size.x), {middle});
  canvas.text({corner.x - widest_name(map.y.names) - 18, corner.y + size.y / 2}, elided(map.y.label, size.y + 50),
              {.anchor = middle, .upright = true});
}

}  // namespace

std::string draw_heat_map(const HeatMap& map) {
  const HeatScale scale(map);
  const double left = 28 + widest_name(map.y.names);
  constexpr double right = 16;
  const double needed = left + map.x.names.size() * std::max(scale.text_room, widest_name(map.x.names) + 4) + right;
  const std::size_t across =
      std::clamp<std::size_t>(static_cast<std::size_t>(figure_width / needed), 1, map.grids.size());
  const double cell_width = std::min(120.0, (figure_width / across - left - right) / map.x.names.size());
  const Point size{left + cell_width * map.x.names.size() + right,
                   above_cells + cell_height * map.y.names.size() + below_cells};

  Canvas canvas;
  double bottom = 0;
  for (std::size_t i = 0; i < map.grids.size(); ++i) {
    const std::size_t row = i / across;
    const Point corner{(figure_width - across * size.x) / 2 + i % across * size.x + left, row * size.y + above_cells};
    draw_grid(canvas, map, map.grids[i], scale, corner, cell_width);
    bottom = (row + 1) * size.y;
  }
  return canvas.svg(figure_width, bottom, map.title);
}

}  // namespace skewbench::render
