#include "render/scatter.hpp"

#include <fmt/core.h>

#include <cmath>

namespace skewbench::render {
namespace {

using Fate = Cloud::Fate;

constexpr double panel_gap = 8;
constexpr double panel_heading = 36;
constexpr std::size_t most_classes_in_legend = 16;
constexpr Stroke boundary_stroke{"#222", 0.9};

// As Canvas numbers them.
constexpr std::size_t circle_shape = 0;
constexpr std::size_t cross_shape = 6;

class ScatterDrawing {
 public:
  explicit ScatterDrawing(const Scatter& scatter) : scatter_(scatter), x_(scatter.x, {}), y_(scatter.y, {}) {
    const std::size_t count = scatter.panels.size();
    columns_ = count == 4 ? 2 : std::min<std::size_t>(count, count > 9 ? 4 : 3);
    y_ticks_ = y_.ticks(columns_ > 2 ? 5 : 7);
    for (const Tick& tick : y_ticks_) left_ = std::max(left_, 26 + text_width(tick.label));
    side_ = (figure_width - left_) / static_cast<double>(columns_) - panel_gap;
    height_ = std::min(side_, 400.0);
  }

  std::string draw() {
    const std::size_t count = scatter_.panels.size();
    double bottom = 0;
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t row = i / columns_;
      corner_ = {left_ + i % columns_ * (side_ + panel_gap), panel_heading + row * (height_ + panel_heading + 2)};
      bottom = corner_.y + height_;
      draw_panel(scatter_.panels[i]);
      if (i % columns_ == 0) draw_y_ticks();
      if (i + columns_ >= count) draw_x_ticks();
    }
    canvas_.text({(left_ + figure_width) / 2, bottom + 30}, elided(scatter_.x.label, figure_width - left_), centred);
    canvas_.text({9, (panel_heading + bottom) / 2}, elided(scatter_.y.label, bottom + 30),
                 {.anchor = Font::Anchor::middle, .upright = true});
    return canvas_.svg(figure_width, draw_legend(bottom + 52), scatter_.title);
  }

 private:
  static constexpr Font centred{Font::Anchor::middle};

  Point in_panel(Point share) const { return {corner_.x + share.x * side_, corner_.y + (1 - share.y) * height_}; }
  std::size_t rank(std::uint8_t label) const {
    return std::ranges::find(scatter_.order, label) - scatter_.order.begin();
  }

  std::string_view colour(std::uint8_t label) const {
    return rank(label) == 0 ? "#9aa3ad" : trace_stroke(rank(label) - 1).colour;
  }

  // Where one class alone can gain rows, they have a colour of their own. Colours recur after eight, in a new shape.
  void draw_marks(std::span<const Point> points, std::uint8_t label, Fate fate, double radius) {
    const bool stands_out = scatter_.classes.size() == 2 && rank(label) == 1;
    const std::size_t shape = rank(label) == 0 ? circle_shape : (rank(label) - 1) / 8 % cross_shape;
    if (fate == Fate::kept) canvas_.marks(points, shape, radius * (rank(label) == 0 ? 1 : 1.15), {colour(label)});
    if (fate == Fate::removed)
      canvas_.marks(points, cross_shape, radius * 1.2, {colour(label), rank(label) == 0 ? 0.4 : 0.8});
    if (fate == Fate::added)
      canvas_.marks(points, shape, radius * 1.55, {.edge = {stands_out ? trace_stroke(1).colour : colour(label), 0.7}});
  }

  void draw_cloud(const Cloud& cloud, double radius) {
    std::vector<Point> pixels;
    pixels.reserve(cloud.points.size());
    for (const Point point : cloud.points) pixels.push_back(in_panel({x_.share(point.x), y_.share(point.y)}));
    draw_marks(pixels, cloud.label, cloud.fate, radius);
  }

  void draw_panel(const ScatterPanel& panel) {
    const Font bold{.anchor = Font::Anchor::middle, .bold = true};
    canvas_.text({corner_.x + side_ / 2, corner_.y - 23}, elided(panel.title, side_ + panel_gap, bold), bold);
    canvas_.text({corner_.x + side_ / 2, corner_.y - 9}, elided(panel.subtitle, side_ + panel_gap), centred);
    std::vector<std::vector<Point>> edges;
    for (const std::uint8_t label : std::span(scatter_.order).subspan(1)) {
      std::vector<std::vector<Point>> rings = outline_regions(panel.regions, label);
      for (std::vector<Point>& ring : rings)
        for (Point& point : ring) point = in_panel(point);
      canvas_.shape(rings, {colour(label), 0.13});
      edges.insert(edges.end(), rings.begin(), rings.end());
    }

    // Marks shrink in a crowd, by the rows that all panels have.
    double rows = 1;
    for (const Cloud& cloud : panel.clouds)
      rows += cloud.fate == Fate::added ? 0 : static_cast<double>(cloud.points.size());
    const double radius = std::clamp(0.18 * height_ / std::sqrt(rows), 1.1, 2.4);
    // New rows go under the real ones of the rarer classes, which they would otherwise hide.
    for (const bool at_back : {true, false})
      for (const Fate fate : {Fate::removed, Fate::added, Fate::kept})
        for (const Cloud& cloud : panel.clouds)
          if (cloud.fate == fate && (rank(cloud.label) == 0) == at_back) draw_cloud(cloud, radius);
    canvas_.shape(edges, {.edge = boundary_stroke});
    const std::vector<Point> frame{in_panel({0, 0}), in_panel({1, 0}), in_panel({1, 1}), in_panel({0, 1})};
    canvas_.shape({&frame, 1},
                  {.edge = panel.stands_out ? trace_stroke({0, Style::Emphasis::strong}) : boundary_stroke});
  }

  void draw_y_ticks() {
    for (const Tick& tick : y_ticks_) {
      const Point at = in_panel({0, y_.share(tick.value)});
      canvas_.line(at, {at.x - 3, at.y}, boundary_stroke);
      canvas_.text({at.x - 6, at.y}, tick.label, {Font::Anchor::end});
    }
  }

  // A label stays under its own panel, and is left out if it would then touch the one before.
  void draw_x_ticks() {
    double free_from = 0;
    for (const Tick& tick : x_.ticks(columns_ > 2 ? 5 : 7)) {
      const Point at = in_panel({x_.share(tick.value), 0});
      const double half = std::min(text_width(tick.label), side_) / 2;
      const double middle = std::clamp(at.x, corner_.x + half, corner_.x + side_ - half);
      canvas_.line(at, {at.x, at.y + 3}, boundary_stroke);
      if (middle - half < free_from) continue;
      canvas_.text({middle, at.y + 12}, tick.label, centred);
      free_from = middle + half + 4;
    }
  }

  // The last class in the order that has such rows.
  std::optional<std::uint8_t> class_with(Fate fate) const {
    std::optional<std::uint8_t> found;
    for (const ScatterPanel& panel : scatter_.panels)
      for (const Cloud& cloud : panel.clouds)
        if (cloud.fate == fate && (!found || rank(cloud.label) > rank(*found))) found = cloud.label;
    return found;
  }

  // Its entries flow in lines. Returns where it ends.
  double draw_legend(double top) {
    Point next{left_, top};
    const auto entry = [&](const std::string& whole) {
      const std::string text = elided(whole, 360);
      if (next.x + 16 + text_width(text) > figure_width) next = {left_, next.y + 17};
      canvas_.text({next.x + 16, next.y}, text);
      const Point mark{next.x + 6, next.y};
      next.x += 26 + text_width(text);
      return std::array{mark};
    };
    const std::size_t named = std::min(scatter_.order.size(), most_classes_in_legend);
    for (const std::uint8_t label : std::span(scatter_.order).first(named))
      draw_marks(entry(scatter_.classes[label]), label, Fate::kept, 3.2);
    if (named < scatter_.order.size()) entry(fmt::format("and {} more", scatter_.order.size() - named));
    const bool many = scatter_.classes.size() > 2;  // then grey stands for any class
    for (const auto& [fate, word] : {std::pair(Fate::added, "new"), {Fate::removed, "removed"}})
      if (const auto label = class_with(fate))
        draw_marks(entry(word), many ? scatter_.order.front() : *label, fate, 3.2);
    if (!scatter_.boundary.empty()) {
      const Point at = entry(scatter_.boundary).front();
      canvas_.line({at.x - 6, at.y}, {at.x + 6, at.y}, boundary_stroke);
    }
    return next.y + 12;
  }

  const Scatter& scatter_;
  AxisScale x_;
  AxisScale y_;
  std::vector<Tick> y_ticks_;
  std::size_t columns_ = 1;
  double left_ = 0;
  double side_ = 0;  // the width of a panel
  double height_ = 0;
  Point corner_;  // the top left of the panel in hand
  Canvas canvas_;
};

}  // namespace

std::string draw_scatter(const Scatter& scatter) { return ScatterDrawing(scatter).draw(); }

}  // namespace skewbench::render
