// One named row for each value, with its interval.
#include <algorithm>

#include "render/chart.hpp"

namespace skewbench::render {

std::string draw_intervals(const std::string& title, const std::string& axis, const std::vector<Interval>& rows,
                           std::optional<double> guide) {
  const double step = rows.size() > 24 ? 14 : 19;
  constexpr double top = 36;
  constexpr double plot_width = 380;
  double left = 0;
  std::vector<double> values;
  if (guide) values.push_back(*guide);
  for (const Interval& row : rows) {
    left = std::max(left, std::min(text_width(row.label, {.bold = row.bold}), 300.0) + 20);
    values.insert(values.end(), {row.low, row.value, row.high});
  }
  const AxisScale scale({}, values);
  const auto x = [&](double value) { return left + plot_width * scale.share(value); };
  const double bottom = top + step * static_cast<double>(rows.size());
  const double width = left + plot_width + 30;

  Canvas canvas;
  canvas.text({width / 2, 16}, elided(title, width - 10, {.bold = true}), {Font::Anchor::middle, 12, true});
  for (const Tick& tick : scale.ticks(6)) {
    canvas.line({x(tick.value), top}, {x(tick.value), bottom}, {"#ddd"});
    canvas.text({x(tick.value), bottom + 12}, tick.label, {Font::Anchor::middle, 11});
  }
  if (guide) canvas.line({x(*guide), top}, {x(*guide), bottom}, {"#777", 1, "4 3"});
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Interval& row = rows[i];
    const Point centre{x(row.value), top + step * (static_cast<double>(i) + 0.5)};
    canvas.text({left - 10, centre.y}, elided(row.label, 300, {.bold = row.bold}),
                {.anchor = Font::Anchor::end, .bold = row.bold});
    canvas.line({x(row.low), centre.y}, {x(row.high), centre.y}, {trace_stroke(row.style).colour, 1.5});
    canvas.markers({&centre, 1}, row.style);
  }
  canvas.text({left + plot_width / 2, bottom + 32}, elided(axis, plot_width + 50), {Font::Anchor::middle});
  return canvas.svg(width, bottom + 46, title);
}

}  // namespace skewbench::render
