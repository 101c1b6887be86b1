// A table as \skewbenchtable takes it. Here it is made narrow enough for a turned page; TeX does the rest.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/text.hpp"
#include "render/canvas.hpp"
#include "render/characters.hpp"
#include "render/latex.hpp"

namespace skewbench::render {
namespace {

using Lines = std::vector<std::string>;

// In points of a table in 8 pt type, which may then shrink to 89%: the text of the narrowest journal page, upright
// and turned.
constexpr std::size_t upright_room = 385;
constexpr std::size_t turned_room = 600;
constexpr std::size_t widest_gap = 10;

constexpr std::size_t widest_cell = 36;  // in characters

// At this size, the widths of the figures' font are about those of Computer Modern in 8 pt.
std::size_t points_of(const Lines& lines) {
  double width = 0;
  for (const std::string& line : lines) width = std::max(width, text_width(line, {.size = 6.7}));
  return static_cast<std::size_t>(std::lround(width));
}

// `place` is t, c or b: the line that is level with the rest of the row.
std::string stacked(Lines lines, bool flush_right, char place) {
  std::ranges::transform(lines, lines.begin(), escape_latex);
  if (lines.size() == 1) return lines[0];
  return fmt::format("\\begin{{tabular}}[{}]{{@{{}}{}@{{}}}}{}\\end{{tabular}}", place, flush_right ? 'r' : 'l',
                     core::join(lines, "\\tabularnewline "));
}

Lines cell_lines(const TableCell& entry) { return broken_lines(entry.text, widest_cell, widest_cell); }
Lines detail_lines(const TableCell& entry) {
  return entry.detail.empty() ? Lines{""} : broken_lines('(' + entry.detail + ')', widest_cell, widest_cell);
}

std::string latex_entry(const TableCell& entry, const TableColumn& column) {
  using enum TableCell::Tone;
  const bool negative = column.numeric && entry.text.starts_with('-');
  const std::string text =
      negative ? "$-$" + escape_latex(entry.text.substr(1)) : stacked(cell_lines(entry), column.numeric, 't');
  if (entry.tone == best) return "\\textbf{" + text + '}';
  if (entry.tone == behind) return text + "\\rlap{$\\downarrow$}";
  return entry.tone == normal ? text : "\\emph{" + text + '}';
}

// The width of each column without its heading.
std::vector<std::size_t> cell_widths(const Table& table) {
  std::vector<std::size_t> widths(table.columns.size());
  for (const std::vector<TableCell>& row : table.rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::size_t for_bold = row[i].tone == TableCell::Tone::best ? 2 : 0;
      widths[i] = std::max({widths[i], points_of(cell_lines(row[i])) + for_bold, points_of(detail_lines(row[i]))});
    }
  }
  return widths;
}

// The headings of a table and the room that its columns take.
struct Layout {
  enum class Kind { roomy, close, headings_on_end };

  Layout(const Table& table, const std::vector<std::size_t>& cells, Kind kind)
      : gap(kind == Kind::roomy ? widest_gap : widest_gap / 2) {
    for (std::size_t i = 0; i < table.columns.size(); ++i) {
      const std::size_t width = cells[i];
      const auto& [heading, numeric] = table.columns[i];
      const bool on_end = kind == Kind::headings_on_end && i >= table.stub;
      const std::size_t letters = on_end ? 11 : std::max<std::size_t>(width / 4, kind == Kind::roomy ? 12 : 8);
      const Lines lines = broken_lines(heading, letters, on_end ? letters : std::max<std::size_t>(letters, 16));
      headings.push_back(on_end ? "\\rotatebox{90}{" + stacked(lines, false, 'c') + '}' : stacked(lines, numeric, 'b'));
      widths.push_back(gap + std::max(width, on_end ? 9 * lines.size() : points_of(lines)));
    }
  }

  std::size_t width() const { return std::accumulate(widths.begin(), widths.end(), std::size_t{0}); }

  // Gives the columns what an upright page has to spare.
  Layout& spread() {
    const std::size_t more =
        width() < upright_room ? std::min(widest_gap - gap, (upright_room - width()) / widths.size()) : 0;
    gap += more;
    for (std::size_t& column : widths) column += more;
    return *this;
  }

  std::size_t gap;
  std::vector<std::string> headings;
  std::vector<std::size_t> widths;
};

// Headings stand on end only where that saves turning the page, or cutting the table.
Layout choose_layout(const Table& table) {
  const std::vector<std::size_t> cells = cell_widths(table);
  Layout roomy(table, cells, Layout::Kind::roomy);
  if (roomy.width() <= upright_room) return roomy;
  Layout close(table, cells, Layout::Kind::close);
  Layout on_end(table, cells, Layout::Kind::headings_on_end);
  const bool stays_upright = close.width() > upright_room && on_end.width() <= upright_room;
  const bool much_narrower = close.width() > 0.9 * turned_room && on_end.width() < 0.9 * close.width();
  return stays_upright || much_narrower ? on_end.spread() : close.spread();
}

// As few parts as fit a turned page, of about one width.
TableParts even_parts(const Table& table, const Layout& layout) {
  TableParts parts = cut_to_width(table, layout.widths, turned_room);
  for (std::size_t room = turned_room; parts.size() > 1 && room > upright_room / 2; room -= 10) {
    TableParts narrower = cut_to_width(table, layout.widths, room);
    if (narrower.size() > parts.size()) break;
    parts = std::move(narrower);
  }
  return parts;
}

// The last three arguments of \skewbenchtable, which together are a plain tabular.
std::string tabular(const Table& table, const Layout& layout, const std::vector<std::size_t>& columns) {
  const auto line = [&](const auto& field) {
    Lines fields(columns.size());
    std::ranges::transform(columns, fields.begin(), field);
    return core::join(fields, " & ");
  };
  std::string text = fmt::format("{{\\setlength{{\\tabcolsep}}{{{}pt}}\\begin{{tabular}}{{", layout.gap / 2.0);
  for (const std::size_t column : columns) text += table.columns[column].numeric ? 'r' : 'l';
  text += "@{\\kern5pt}}\n\\toprule\n" + line([&](std::size_t i) { return layout.headings[i]; });
  text += " \\\\\n\\midrule}{%\n";
  for (std::size_t place = 0; place < table.rows.size(); ++place) {
    const std::vector<TableCell>& row = table.rows[place];
    if (place + table.footer == table.rows.size()) text += "\\midrule\n";
    text += line([&](std::size_t i) { return latex_entry(row[i], table.columns[i]); });
    if (std::ranges::any_of(columns, [&](std::size_t i) { return !row[i].detail.empty(); }))
      text += " \\tabularnewline\n" +
              line([&](std::size_t i) { return stacked(detail_lines(row[i]), table.columns[i].numeric, 't'); });
    text += " \\\\\n";
  }
  return text + "}{\\bottomrule\\end{tabular}}\n";
}

}  // namespace

std::string latex_table(const Table& table, std::string_view prefix) {
  const Layout layout = choose_layout(table);
  const TableParts parts = even_parts(table, layout);
  std::string text;
  for (const std::vector<std::size_t>& columns : parts) {
    const std::string label = text.empty() ? fmt::format("tab:{}{}", prefix, table.id) : "";
    const std::string notes = &columns == &parts.back() ? latex_prose(core::join(table.notes, " ")) : "";
    text += fmt::format("\\skewbenchtable{{{}}}{{{}}}\n{{{}}}\n{}", latex_prose(table.title), label, notes,
                        tabular(table, layout, columns));
  }
  return text;
}

std::string to_latex(const Document& document) {
  std::string text(latex_preamble);
  for (const Block& block : document)
    if (const Table* table = std::get_if<Table>(&block)) text += '\n' + latex_table(*table, "");
  return text;
}

}  // namespace skewbench::render
