#include "render/chart.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace skewbench::render {
namespace {

using Anchor = Font::Anchor;
using Look = Trace::Look;
using Emphasis = Style::Emphasis;

constexpr Font title_font{.anchor = Anchor::middle, .bold = true};
constexpr double label_room = 18;
constexpr Stroke grid_stroke{"#e6e8eb"};
constexpr Stroke guide_stroke{"#999", 1, "4 4"};
constexpr double longest_label = 270;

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
  for (const Trace& trace : panel.traces) {
    for (const Point point : trace.points)
      if (shown(panel, point)) values.push_back(point.*coordinate);
    if (coordinate == &Point::y)
      for (const auto [low, high] : trace.intervals) values.insert(values.end(), {low, high});
  }
  return {axis, values};
}

double widest(const std::vector<Tick>& ticks) {
  double width = 0;
  for (const Tick& tick : ticks) width = std::max(width, text_width(tick.label));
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
        frame_{room.left + (panel.y.label.empty() ? 0 : label_room) + 10 + widest(y_ticks_),
               room.top + (panel.title.empty() ? 12 : 28), room.right - 12,
               room.bottom - 24 - (panel.x.label.empty() ? 0 : label_room)} {}

  void draw() {
    draw_axes();
    for (const Emphasis layer : {Emphasis::faint, Emphasis::normal, Emphasis::strong})
      for (const Trace& trace : panel_.traces)
        if (trace.style.emphasis == layer) draw(trace);
  }

 private:
  double across(double x) const { return frame_.left + x_.share(x) * frame_.width(); }
  double down(double y) const { return frame_.bottom - y_.share(y) * frame_.height(); }

  // Traces with intervals stand a little apart, so that those do not hide each other.
  double shift(const Trace& trace) const {
    if (trace.intervals.empty()) return 0;
    const auto has_intervals = [](const Trace& one) { return !one.intervals.empty(); };
    const double count = std::ranges::count_if(panel_.traces, has_intervals);
    const double place = std::count_if(panel_.traces.data(), &trace, has_intervals);
    return (place - (count - 1) / 2) * std::min(3.0, 0.1 * frame_.width() / count);
  }

  std::vector<Point> pixels(const Trace& trace) const {
    std::vector<Point> all;
    const double aside = shift(trace);
    for (const Point point : trace.points)
      if (shown(panel_, point)) all.push_back({across(point.x) + aside, down(point.y)});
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
      if (x + text_width(tick.label) / 2 <= room_.right)
        canvas_.text({x, frame_.bottom + 13}, tick.label, {Anchor::middle});
    }
    for (const Tick& tick : y_ticks_) {
      const double y = down(tick.value);
      canvas_.line({frame_.left, y}, {frame_.right, y}, grid_stroke);
      canvas_.text({frame_.left - 5, y}, tick.label, {Anchor::end});
    }
    canvas_.line(
        std::array<Point, 3>{{{frame_.left, frame_.top}, {frame_.left, frame_.bottom}, {frame_.right, frame_.bottom}}},
        {});
    const Point centre{(frame_.left + frame_.right) / 2, (frame_.top + frame_.bottom) / 2};
    canvas_.text({centre.x, room_.top + 13}, elided(panel_.title, frame_.width() + 22, title_font), title_font);
    canvas_.text({centre.x, frame_.bottom + 31}, elided(panel_.x.label, frame_.width() + 22), {Anchor::middle});
    canvas_.text({room_.left + label_room / 2, centre.y}, elided(panel_.y.label, frame_.height() + 20),
                 {.anchor = Anchor::middle, .upright = true});
  }

  // Three points along a curve, staggered by style so that the markers of like curves do not hide each other.
  static std::vector<Point> sample(const std::vector<Point>& points, std::size_t style) {
    std::vector<Point> some;
    for (int part = 0; part < 3 && !points.empty(); ++part)
      some.push_back(points[points.size() * (part + std::fmod(0.1 + style * 0.618, 1)) / 3]);
    return some;
  }

  void draw_intervals_of(const Trace& trace) {
    const Stroke stroke{trace_stroke(trace.style).colour, trace.style.emphasis == Emphasis::strong ? 1.8 : 0.9};
    for (std::size_t i = 0; i < trace.intervals.size(); ++i) {
      const double x = across(trace.points[i].x) + shift(trace);
      canvas_.line({x, down(trace.intervals[i].low)}, {x, down(trace.intervals[i].high)}, stroke);
    }
  }

  void draw(const Trace& trace) {
    const std::vector<Point> points = pixels(trace);
    const bool strong = trace.style.emphasis == Emphasis::strong;
    draw_intervals_of(trace);
    switch (trace.look) {
      case Look::guide:
        return canvas_.line(points, guide_stroke);
      case Look::cloud:
        return canvas_.markers(points, trace.style, 2.5, 0.6);
      case Look::points:
        return canvas_.markers(points, trace.style, strong ? 7 : 5);
      default:
        canvas_.line(points, trace_stroke(trace.style));
        if (trace.style.emphasis == Emphasis::faint && points.size() > 1) return;
        canvas_.markers(trace.look == Look::curve ? sample(points, trace.style.number) : points, trace.style,
                        strong ? 4.5 : 3);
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
  std::ranges::stable_sort(entries, {}, [](const Trace* trace) {
    return std::pair(-static_cast<int>(trace->style.emphasis), trace->style.number);
  });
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
  for (const Trace* trace : entries)
    column =
        std::max(column, 48 + text_width(legend_text(*trace), {.bold = trace->style.emphasis == Emphasis::strong}));
  const auto fitting = std::max<std::size_t>(1, static_cast<std::size_t>((width - 20) / column));
  const std::size_t rows = (entries.size() + fitting - 1) / fitting;
  const std::size_t columns = (entries.size() + rows - 1) / rows;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const Trace& trace = *entries[i];
    const std::size_t across = i / rows;
    const Point at{(width - columns * column) / 2 + across * column + 22, top + (i % rows + 0.7) * line_height};
    const bool joined = trace.look != Look::points && trace.look != Look::cloud;
    if (joined)
      canvas.line({at.x - 14, at.y}, {at.x + 14, at.y},
                  trace.look == Look::guide ? guide_stroke : trace_stroke(trace.style));
    if (!joined || (trace.look != Look::guide && trace.style.emphasis != Emphasis::faint))
      canvas.markers({&at, 1}, trace.style, 4);
    canvas.text({at.x + 20, at.y}, legend_text(trace), {.bold = trace.style.emphasis == Emphasis::strong});
  }
  return top + (rows + 0.5) * line_height;
}

// Takes a label out of the panels, if there are several and all have it.
std::string take_shared_label(std::vector<Panel>& panels, Axis Panel::*axis) {
  if (panels.size() < 2) return "";
  std::string label = (panels[0].*axis).label;
  if (std::ranges::any_of(panels, [&](const Panel& panel) { return (panel.*axis).label != label; })) return "";
  for (Panel& panel : panels) (panel.*axis).label.clear();
  return label;
}

}  // namespace

std::string draw_chart(const std::string& title, std::vector<Panel> panels) {
  const std::size_t count = std::max<std::size_t>(1, panels.size());
  const std::size_t columns = count == 4 ? 2 : std::min<std::size_t>(count, count > 12 ? 4 : 3);
  const double width = columns == 4 ? 2 * figure_width : figure_width;
  const std::string x_label = take_shared_label(panels, &Panel::x);
  const std::string y_label = take_shared_label(panels, &Panel::y);
  const double left = y_label.empty() ? 0 : label_room;
  const double height = count == 1 ? 360 : count > 4 && count <= 12 ? 200 : 250;
  const Point size{(width - left) / columns, height};

  Canvas canvas;
  double bottom = 0;
  for (std::size_t i = 0; i < panels.size(); ++i) {
    const std::size_t row = i / columns;
    const Point corner{left + i % columns * size.x, row * size.y};
    bottom = corner.y + size.y;
    Plot(canvas, panels[i], {corner.x, corner.y, corner.x + size.x, bottom}).draw();
  }
  canvas.text({left / 2, bottom / 2}, elided(y_label, bottom), {.anchor = Anchor::middle, .upright = true});
  canvas.text({(left + width) / 2, bottom + 7}, elided(x_label, width - 2 * left), {Anchor::middle});
  bottom = draw_legend(canvas, legend_entries(panels), bottom + (x_label.empty() ? 0 : label_room), width);
  return canvas.svg(width, bottom, title);
}

}  // namespace skewbench::render
