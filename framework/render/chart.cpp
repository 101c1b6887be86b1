#include "render/chart.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace skewbench::render {
namespace {

using Anchor = Font::Anchor;
using Look = Trace::Look;

constexpr Font tick_font{.size = 11};
constexpr Font title_font{.anchor = Anchor::middle, .size = 13, .bold = true};
constexpr Stroke grid_stroke{"#e6e8eb"};
constexpr Stroke guide_stroke{"#999", 1, "4 4"};
constexpr double longest_label = 300;

struct Box {
  double left = 0;
  double top = 0;
  double right = 0;
  double bottom = 0;

  double width() const { return right - left; }
  double height() const { return bottom - top; }
};

bool shown(const Panel& panel, Point point) { return panel.x.can_show(point.x) && panel.y.can_show(point.y); }

AxisScale scale_of(const Panel& panel, const Axis& axis, double Point::*coordinate) {
  std::vector<double> values;
  for (const Trace& trace : panel.traces)
    for (const Point point : trace.points)
      if (shown(panel, point)) values.push_back(point.*coordinate);
  return {axis, values};
}

double widest(const std::vector<Tick>& ticks) {
  double width = 0;
  for (const Tick& tick : ticks) width = std::max(width, text_width(tick.label, tick_font));
  return width;
}

// One panel in its part of the canvas.
class Plot {
 public:
  Plot(Canvas& canvas, const Panel& panel, const Box& room)
      : canvas_(canvas),
        panel_(panel),
        room_(room),
        x_(scale_of(panel, panel.x, &Point::x)),
        y_(scale_of(panel, panel.y, &Point::y)),
        y_ticks_(y_.ticks(room.height() > 300 ? 9 : 6)),
        frame_{room.left + 34 + std::max(30.0, widest(y_ticks_)), room.top + (panel.title.empty() ? 12 : 28),
               room.right - 18, room.bottom - 46} {}

  void draw() {
    draw_axes();
    for (const Trace& trace : panel_.traces) draw(trace);
  }

 private:
  double across(double x) const { return frame_.left + x_.share(x) * frame_.width(); }
  double down(double y) const { return frame_.bottom - y_.share(y) * frame_.height(); }

  std::vector<Point> pixels(const Trace& trace) const {
    std::vector<Point> all;
    for (const Point point : trace.points)
      if (shown(panel_, point)) all.push_back({across(point.x), down(point.y)});
    return all;
  }

  // As many as leave a gap between their labels.
  std::vector<Tick> x_ticks() const {
    for (std::size_t most = 9;; --most) {
      std::vector<Tick> ticks = x_.ticks(most);
      const double room = widest(ticks) + 10;
      const auto close = [&](const Tick& a, const Tick& b) { return across(b.value) - across(a.value) < room; };
      if (most == 1 || std::ranges::adjacent_find(ticks, close) == ticks.end()) return ticks;
    }
  }

  void draw_axes() {
    for (const Tick& tick : x_ticks()) {
      const double x = across(tick.value);
      canvas_.line({x, frame_.top}, {x, frame_.bottom}, grid_stroke);
      if (x + text_width(tick.label, tick_font) / 2 <= room_.right)
        canvas_.text({x, frame_.bottom + 13}, tick.label, {Anchor::middle, tick_font.size});
    }
    for (const Tick& tick : y_ticks_) {
      const double y = down(tick.value);
      canvas_.line({frame_.left, y}, {frame_.right, y}, grid_stroke);
      canvas_.text({frame_.left - 7, y}, tick.label, {Anchor::end, tick_font.size});
    }
    canvas_.line(
        std::array<Point, 3>{{{frame_.left, frame_.top}, {frame_.left, frame_.bottom}, {frame_.right, frame_.bottom}}},
        {});
    const Point centre{(frame_.left + frame_.right) / 2, (frame_.top + frame_.bottom) / 2};
    canvas_.text({centre.x, room_.top + 13}, elided(panel_.title, frame_.width() + 30, title_font), title_font);
    canvas_.text({centre.x, frame_.bottom + 31}, elided(panel_.x.label, frame_.width() + 30), {Anchor::middle});
    canvas_.text({frame_.left - widest(y_ticks_) - 20, centre.y}, elided(panel_.y.label, frame_.height() + 20),
                 {.anchor = Anchor::middle, .upright = true});
  }

  // Three points along a curve, staggered by style so that the markers of like curves do not hide each other.
  static std::vector<Point> sample(const std::vector<Point>& points, std::size_t style) {
    std::vector<Point> some;
    for (int part = 0; part < 3 && !points.empty(); ++part)
      some.push_back(points[points.size() * (part + std::fmod(0.1 + style * 0.618, 1)) / 3]);
    return some;
  }

  void draw(const Trace& trace) {
    const std::vector<Point> points = pixels(trace);
    switch (trace.look) {
      case Look::guide:
        return canvas_.line(points, guide_stroke);
      case Look::cloud:
        return canvas_.markers(points, trace.style, 2.5, 0.6);
      case Look::points:
        return canvas_.markers(points, trace.style, 5);
      default:
        canvas_.line(points, trace_stroke(trace.style));
        canvas_.markers(trace.look == Look::curve ? sample(points, trace.style) : points, trace.style);
    }
  }

  Canvas& canvas_;
  const Panel& panel_;
  Box room_;
  AxisScale x_;
  AxisScale y_;
  std::vector<Tick> y_ticks_;
  Box frame_;
};

std::vector<const Trace*> legend_entries(const std::vector<Panel>& panels) {
  std::vector<const Trace*> entries;
  for (const Panel& panel : panels)
    for (const Trace& trace : panel.traces)
      if (!trace.label.empty() && std::ranges::count(entries, trace.label, &Trace::label) == 0)
        entries.push_back(&trace);
  std::ranges::stable_sort(entries, {}, &Trace::style);
  return entries;
}

std::string legend_text(const Trace& trace) {
  return elided(trace.label, longest_label) + (trace.aside.empty() ? "" : " (" + trace.aside + ')');
}

// Fills even columns from the top down, and returns where the legend ends.
double draw_legend(Canvas& canvas, const std::vector<const Trace*>& entries, double top, double width) {
  if (entries.empty()) return top;
  constexpr double line_height = 19;
  double column = 0;
  for (const Trace* trace : entries) column = std::max(column, 48 + text_width(legend_text(*trace)));
  const auto fitting = std::max<std::size_t>(1, static_cast<std::size_t>((width - 20) / column));
  const std::size_t rows = (entries.size() + fitting - 1) / fitting;
  const std::size_t columns = (entries.size() + rows - 1) / rows;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const Trace& trace = *entries[i];
    const std::size_t across = i / rows;
    const Point at{(width - columns * column) / 2 + across * column + 22, top + (i % rows + 0.7) * line_height};
    if (trace.look != Look::points && trace.look != Look::cloud)
      canvas.line({at.x - 14, at.y}, {at.x + 14, at.y},
                  trace.look == Look::guide ? guide_stroke : trace_stroke(trace.style));
    if (trace.look != Look::guide) canvas.markers({&at, 1}, trace.style, 4);
    canvas.text({at.x + 20, at.y}, legend_text(trace));
  }
  return top + (rows + 0.5) * line_height;
}

}  // namespace

std::string draw_chart(const std::string& title, const std::vector<Panel>& panels) {
  const std::size_t count = std::max<std::size_t>(1, panels.size());
  const std::size_t columns = count == 4 ? 2 : std::min<std::size_t>(count, count > 9 ? 4 : 3);
  constexpr std::array<Point, 4> sizes{{{640, 440}, {420, 340}, {350, 300}, {290, 250}}};
  const std::vector<const Trace*> entries = legend_entries(panels);
  const Point size = count == 1 && entries.size() > 12 ? Point{960, 560} : sizes[columns - 1];

  Canvas canvas;
  double bottom = 0;
  for (std::size_t i = 0; i < panels.size(); ++i) {
    const std::size_t row = i / columns;
    const Point corner{i % columns * size.x, row * size.y};
    bottom = corner.y + size.y;
    Plot(canvas, panels[i], {corner.x, corner.y, corner.x + size.x, bottom}).draw();
  }
  bottom = draw_legend(canvas, entries, bottom, columns * size.x);
  return canvas.svg(columns * size.x, bottom, title);
}

}  // namespace skewbench::render
