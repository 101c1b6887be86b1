#include "render/canvas.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <vector>

#include "core/text.hpp"
#include "render/characters.hpp"

namespace skewbench::render {
namespace {

// Okabe and Ito's colours for colour-blind readers, with two of Paul Tol's for their pale yellow and their red.
constexpr std::array<std::string_view, 8> colours{"#0072b2", "#e69f00", "#009e73", "#cc79a7",
                                                  "#222222", "#999933", "#56b4e9", "#332288"};
constexpr std::array<std::string_view, 4> dashes{"", "6 3", "2 2", "8 2 2 2"};

// Tenths of a pixel are enough, and keep the files small.
std::string number(double value) { return fmt::format("{}", std::round(value * 10) / 10 + 0.0); }

std::string place(Point point) { return number(point.x) + ' ' + number(point.y); }

// A marker's path from its centre. There are 7 shapes for the 8 colours, so that a pair recurs only after 56.
std::string marker_path(std::size_t style, double radius) {
  // clang-format off
  static const std::array<std::vector<Point>, 6> polygons{{
      {{-.9, -.9}, {.9, -.9}, {.9, .9}, {-.9, .9}},
      {{0, -1.25}, {1.15, .85}, {-1.15, .85}},
      {{0, -1.3}, {1.1, 0}, {0, 1.3}, {-1.1, 0}},
      {{0, 1.25}, {1.15, -.85}, {-1.15, -.85}},
      {{-.4, -1.2}, {.4, -1.2}, {.4, -.4}, {1.2, -.4}, {1.2, .4}, {.4, .4},
       {.4, 1.2}, {-.4, 1.2}, {-.4, .4}, {-1.2, .4}, {-1.2, -.4}, {-.4, -.4}},
      {{-.6, -1.15}, {0, -.55}, {.6, -1.15}, {1.15, -.6}, {.55, 0}, {1.15, .6},
       {.6, 1.15}, {0, .55}, {-.6, 1.15}, {-1.15, .6}, {-.55, 0}, {-1.15, -.6}}}};
  // clang-format on
  const std::size_t shape = style % (polygons.size() + 1);
  if (shape == 0)
    return fmt::format("m-{0} 0a{0} {0} 0 1 0 {1} 0a{0} {0} 0 1 0-{1} 0z", number(radius), number(2 * radius));
  std::string path;
  Point last;
  for (const Point corner : polygons[shape - 1]) {
    const Point scaled{std::round(corner.x * radius * 10) / 10, std::round(corner.y * radius * 10) / 10};
    path += (path.empty() ? 'm' : ' ') + place({scaled.x - last.x, scaled.y - last.y});
    last = scaled;
  }
  return path + 'z';
}

std::string paint_attributes(const Paint& paint) {
  std::string text = fmt::format(R"(fill="{}")", paint.fill);
  if (paint.opacity < 1) text += fmt::format(R"( fill-opacity="{}")", paint.opacity);
  if (paint.edge.colour != "none")
    text += fmt::format(R"( stroke="{}" stroke-width="{}")", paint.edge.colour, paint.edge.width);
  return text;
}

double letter_width(const Character& letter) {
  const char32_t code = letter.code;
  const auto among = [&](std::u32string_view letters) { return letters.find(code) != std::u32string_view::npos; };
  if (code >= '0' && code <= '9') return 0.64;
  if (code >= 0x80) return letter.width == 2 ? 1.05 : 0.8 * letter.width;
  if (among(U" ijl.,:;'|I")) return 0.34;
  if (among(U"frt-()[]/!")) return 0.42;
  if (among(U"mwMW%@")) return 1;
  return (code >= 'A' && code <= 'Z') || among(U"+=<>#&~^") ? 0.82 : 0.64;
}

}  // namespace

Stroke trace_stroke(Style style) {
  const auto [place, emphasis] = style;
  if (emphasis == Style::Emphasis::faint) return {"#c4c7cc"};
  if (emphasis == Style::Emphasis::strong) return {"#d7191c", 3, place % 2 == 0 ? "" : "9 3"};
  return {colours[place % colours.size()], 1.4, dashes[place / colours.size() % dashes.size()]};
}

bool fits_a_page(std::string_view svg) {
  const auto size = [&](std::string_view attribute) {
    if (svg.find(attribute) == std::string_view::npos) return HUGE_VAL;
    const std::string_view rest = svg.substr(svg.find(attribute) + attribute.size());
    return core::parse_number(rest.substr(0, rest.find('"'))).value_or(HUGE_VAL);
  };
  return size(" width=\"") <= figure_width && size(" height=\"") <= tallest_figure;
}

double text_width(std::string_view text, const Font& font) {
  double width = 0;
  while (!text.empty()) width += letter_width(take_character(text));
  return width * font.size * (font.bold ? 1.13 : 1);
}

std::string elided(std::string_view text, double width, const Font& font) {
  std::string line = one_line(text);
  double left = text_width(line, font);
  if (left <= width) return line;
  const double half = (width - font.size) / 2;
  std::string start;
  std::string_view rest = line;
  for (double used = 0; left > half && !rest.empty();) {
    const std::string_view letter = take_character(rest).bytes;
    used += text_width(letter, font);
    left -= text_width(letter, font);
    if (used <= half) start += letter;
  }
  return start + "…" + std::string(rest);
}

void Canvas::line(std::span<const Point> points, const Stroke& stroke) {
  if (points.size() < 2) return;
  body_ += "<path d=\"M" + place(points.front());
  for (const Point point : points.subspan(1)) body_ += ' ' + place(point);
  body_ += fmt::format(R"(" fill="none" stroke="{}")", stroke.colour);
  if (stroke.width != 1) body_ += fmt::format(" stroke-width=\"{}\"", stroke.width);
  if (!stroke.dashes.empty()) body_ += fmt::format(" stroke-dasharray=\"{}\"", stroke.dashes);
  body_ += "/>\n";
}

void Canvas::line(Point from, Point to, const Stroke& stroke) { line(std::array{from, to}, stroke); }

void Canvas::markers(std::span<const Point> points, Style style, double radius, double opacity) {
  marks(points, style.number, radius, {trace_stroke(style).colour, opacity});
}

void Canvas::marks(std::span<const Point> points, std::size_t shape, double radius, const Paint& paint) {
  const std::string outline = marker_path(shape, std::round(radius * 10) / 10);  // or a circle would be an oval
  // XML parsers limit the length of an attribute.
  constexpr std::size_t per_path = 500;
  for (std::size_t first = 0; first < points.size(); first += per_path) {
    body_ += "<path d=\"";
    for (const Point point : points.subspan(first, std::min(per_path, points.size() - first)))
      body_ += 'M' + place(point) + outline;
    body_ += fmt::format("\" {}/>\n", paint_attributes(paint));
  }
}

void Canvas::shape(std::span<const std::vector<Point>> rings, const Paint& paint) {
  if (rings.empty()) return;
  body_ += "<path d=\"";
  for (const std::vector<Point>& ring : rings) {
    for (const Point& point : ring) body_ += (&point == ring.data() ? 'M' : ' ') + place(point);
    body_ += 'z';
  }
  body_ += fmt::format("\" fill-rule=\"evenodd\" {}/>\n", paint_attributes(paint));
}

void Canvas::box(Point corner, Point size, std::string_view colour, double opacity) {
  body_ += fmt::format(R"(<rect x="{}" y="{}" width="{}" height="{}" fill="{}" fill-opacity="{:.3f}"/>)",
                       number(corner.x), number(corner.y), number(size.x), number(size.y), colour, opacity) +
           '\n';
}

void Canvas::text(Point at, std::string_view text, const Font& font) {
  if (text.empty()) return;
  const double baseline = 0.35 * font.size;
  body_ += font.upright ? fmt::format("<text transform=\"translate({}) rotate(-90)\"", place({at.x + baseline, at.y}))
                        : fmt::format(R"(<text x="{}" y="{}")", number(at.x), number(at.y + baseline));
  if (font.anchor != Font::Anchor::start)
    body_ += font.anchor == Font::Anchor::middle ? " text-anchor=\"middle\"" : " text-anchor=\"end\"";
  if (font.size != Font().size) body_ += fmt::format(" font-size=\"{}\"", font.size);
  if (font.bold) body_ += " font-weight=\"bold\"";
  body_ += '>' + escape_xml(text) + "</text>\n";
}

std::string Canvas::svg(double width, double height, std::string_view title) const {
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" role="img" )"
      R"(font-family="Helvetica, Arial, sans-serif" font-size="{2}" fill="#222" stroke-linejoin="round">)"
      "\n<title>{3}</title>\n<rect width=\"{0}\" height=\"{1}\" fill=\"#fff\"/>\n{4}</svg>\n",
      std::ceil(width), std::ceil(height), Font().size, escape_xml(title), body_);
}

}  // namespace skewbench::render
