#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "render/chart.hpp"

namespace skewbench::render {
namespace {

using Anchor = Font::Anchor;

constexpr double axis_y = 78;
constexpr double longest_name = 280;
constexpr double shortest_axis = 140;

bool stands_out(const RankDiagram::Item& item) { return item.style.emphasis == Style::Emphasis::strong; }

struct RankAxis {
  double left = 0;
  double length = 0;
  std::size_t last = 2;

  double at(double rank) const { return left + (rank - 1) / (last - 1) * length; }
};

void draw_axis(Canvas& canvas, const RankAxis& axis, double critical_difference) {
  canvas.line({axis.left, axis_y}, {axis.left + axis.length, axis_y}, {});
  const std::size_t step = axis.last <= 10 ? 1 : (axis.last + 49) / 50 * 5;
  for (std::size_t rank = 1; rank <= axis.last; ++rank) {
    const bool named = rank == 1 || rank % step == 0;
    canvas.line({axis.at(rank), axis_y - (named ? 6 : 3)}, {axis.at(rank), axis_y}, {});
    if (named) canvas.text({axis.at(rank), axis_y - 15}, std::to_string(rank), {Anchor::middle});
  }
  // With few data sets the critical difference is longer than the axis, and only its value is given.
  const double y = axis_y - 36;
  const double end = axis.at(1 + critical_difference);
  canvas.text({axis.left - 8, y}, fmt::format("CD = {:.2f}", critical_difference), {Anchor::end});
  if (end > axis.left + axis.length) return;
  canvas.line({axis.left, y}, {end, y}, {});
  for (const double x : {axis.left, end}) canvas.line({x, y - 4}, {x, y + 4}, {});
}

}  // namespace

std::string draw_ranks(const RankDiagram& diagram) {
  const std::size_t count = diagram.items.size();
  const std::size_t on_left = (count + 1) / 2;
  double margin = 0;
  for (const auto& item : diagram.items)
    margin = std::max(margin, text_width(elided(item.label, longest_name), {.bold = stands_out(item)}));
  margin = std::max(margin + 62, 90.0);
  const RankAxis axis{margin, std::max(count > 30 ? 520 : shortest_axis, figure_width - 2 * margin), count};
  const double width = std::round(2 * margin + axis.length);

  Canvas canvas;
  const Font heading{.anchor = Anchor::middle, .bold = true};
  canvas.text({width / 2, 15}, elided(diagram.title, width - 20, heading), heading);
  draw_axis(canvas, axis, diagram.critical_difference);
  const auto bar_height = [](std::size_t bar) { return axis_y + 11 + 7.0 * bar; };
  const double top = bar_height(diagram.groups.size()) + 13;
  constexpr double line_height = 18;
  for (std::size_t i = 0; i < count; ++i) {
    const RankDiagram::Item& item = diagram.items[i];
    const bool left = i < on_left;
    const double outward = left ? -1 : 1;
    const Point end{(left ? axis.left : axis.left + axis.length) + outward * 46,
                    top + (left ? i : count - 1 - i) * line_height};
    canvas.line(std::array<Point, 3>{{{axis.at(item.rank), axis_y}, {axis.at(item.rank), end.y}, end}},
                {trace_stroke(item.style).colour, stands_out(item) ? 2.6 : 1});
    canvas.markers({&end, 1}, item.style, 4);
    canvas.text({end.x - outward * 7, end.y - 7}, fmt::format("{:.{}f}", item.rank, count < 10 ? 2 : 1),
                {left ? Anchor::start : Anchor::end});
    canvas.text({end.x + outward * 9, end.y}, elided(item.label, longest_name),
                {.anchor = left ? Anchor::end : Anchor::start, .bold = stands_out(item)});
  }
  for (std::size_t i = 0; i < diagram.groups.size(); ++i)
    canvas.line({axis.at(diagram.items[diagram.groups[i].first].rank) - 3, bar_height(i)},
                {axis.at(diagram.items[diagram.groups[i].last].rank) + 3, bar_height(i)}, {"#222", 3.5});
  const double bottom = top + on_left * line_height;
  canvas.text({width / 2, bottom + 4}, diagram.note, {Anchor::middle});
  return canvas.svg(width, bottom + 16, diagram.title);
}

}  // namespace skewbench::render
