// SVG drawing in pixels, from the top left. It uses no ids or style sheets, so many drawings can share a page.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace skewbench::render {

struct Point {
  double x = 0;
  double y = 0;
};

struct Stroke {
  std::string_view colour = "#333";
  double width = 1;
  std::string_view dashes{};
};

// Each number up to 55 has its own pair of colour and marker. What is strong is red, as nothing else is, and what is
// faint is grey.
struct Style {
  enum class Emphasis : std::uint8_t { faint, normal, strong };

  Style(std::size_t place = 0, Emphasis weight = Emphasis::normal) : number(place), emphasis(weight) {}

  std::size_t number;
  Emphasis emphasis;
};

Stroke trace_stroke(Style style);

// A figure of at most this size, with no type under 12 pixels, has type of 7 pt or more on any journal's page.
constexpr double figure_width = 580;
constexpr double tallest_figure = 760;

// Of the text that Canvas::svg() returns.
bool fits_a_page(std::string_view svg);

struct Font {
  enum class Anchor { start, middle, end };
  Anchor anchor = Anchor::start;
  double size = 12;
  bool bold = false;
  bool upright = false;  // reads from the bottom up
};

// At least the width that the text takes in the usual sans-serif fonts, the widest of which is DejaVu Sans.
double text_width(std::string_view text, const Font& font = {});

// One line, with its middle left out if it is wider than `width`.
std::string elided(std::string_view text, double width, const Font& font = {});

struct Paint {
  std::string_view fill = "none";
  double opacity = 1;  // of the fill
  Stroke edge{"none"};
};

class Canvas {
 public:
  void line(std::span<const Point> points, const Stroke& stroke);
  void line(Point from, Point to, const Stroke& stroke);
  void markers(std::span<const Point> points, Style style, double radius = 3.5, double opacity = 1);
  void box(Point corner, Point size, std::string_view colour, double opacity);

  // Markers of one shape, numbered as in a style, in any paint.
  void marks(std::span<const Point> points, std::size_t shape, double radius, const Paint& paint);

  // The area within an odd number of these closed lines.
  void shape(std::span<const std::vector<Point>> rings, const Paint& paint);

  // `at` is at half the height of the letters.
  void text(Point at, std::string_view text, const Font& font = {});

  // `title` is what a screen reader says.
  std::string svg(double width, double height, std::string_view title) const;

 private:
  std::string body_;
};

}  // namespace skewbench::render
