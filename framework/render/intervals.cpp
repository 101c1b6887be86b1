// One named row for each value, with its interval.
#include <algorithm>

#include "render/chart.hpp"

namespace skewbench::render {

std::string draw_intervals(const std::string& title, const std::string& axis, const std::vector<Interval>& rows,
                           std::optional<double> guide) {
  constexpr double top = 36;
  constexpr double under_axis = 46;
  // The rows close up to the height of their type, if that makes them fit a page.
  const double step =
      std::clamp(std::floor((tallest_figure - top - under_axis) / std::max<std::size_t>(rows.size(), 1)), 12.0, 19.0);
  const auto bold = [](const Interval& row) { return row.style.emphasis == Style::Emphasis::strong; };
  double left = 0;
  std::vector<double> values;
  if (guide) values.push_back(*guide);
  for (const Interval& row : rows) {
    left = std::max(left, std::min(text_width(row.label, {.bold = bold(row)}), 300.0) + 20);
    values.insert(values.end(), {row.low, row.value, row.high});
  }
  const double plot_width = figure_width - left - 30;
  const AxisScale scale({}, values);
  const auto x = [&](double value) { return left + plot_width * scale.share(value); };
  const double bottom = top + step * static_cast<double>(rows.size());

  Canvas canvas;
  canvas.text({figure_width / 2, 16}, elided(title, figure_width - 10, {.bold = true}),
              {Font::Anchor::middle, 12, true});
  for (const Tick& tick : scale.ticks(plot_width > 300 ? 6 : 4)) {
    canvas.line({x(tick.value), top}, {x(tick.value), bottom}, {"#ddd"});
    canvas.text({x(tick.value), bottom + 12}, tick.label, {Font::Anchor::middle});
  }
  if (guide) canvas.line({x(*guide), top}, {x(*guide), bottom}, {"#777", 1, "4 3"});
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Interval& row = rows[i];
    const Point centre{x(row.value), top + step * (static_cast<double>(i) + 0.5)};
    canvas.text({left - 10, centre.y}, elided(row.label, 300, {.bold = bold(row)}),
                {.anchor = Font::Anchor::end, .bold = bold(row)});
    canvas.line({x(row.low), centre.y}, {x(row.high), centre.y}, {trace_stroke(row.style).colour, bold(row) ? 3 : 1.5});
    canvas.markers({&centre, 1}, row.style, bold(row) ? 4.5 : 3.5);
  }
  canvas.text({left + plot_width / 2, bottom + 32}, elided(axis, plot_width + 50), {Font::Anchor::middle});
  return canvas.svg(figure_width, bottom + under_axis, title);
}

}  // namespace skewbench::render
