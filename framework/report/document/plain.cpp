// The two formats that line up their columns with spaces: the terminal's and Markdown.
#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "core/text.hpp"
#include "report/document/document.hpp"
#include "report/document/letters.hpp"

namespace skewbench::report {
namespace {

using Tone = Entry::Tone;

// A table as finished text, its headings first.
struct Grid {
  std::vector<std::vector<std::string>> lines;
  std::vector<std::size_t> widths;

  void measure() {
    widths.assign(lines.front().size(), 3);
    for (const auto& line : lines)
      for (std::size_t i = 0; i < line.size(); ++i) widths[i] = std::max(widths[i], display_width(line[i]));
  }

  std::string padded(std::size_t line, std::size_t column, bool right) const {
    const std::string& text = lines[line][column];
    const std::string room(widths[column] - display_width(text), ' ');
    return right ? room + text : text + room;
  }

  std::vector<std::size_t> widths_with(std::size_t gap) const {
    std::vector<std::size_t> all = widths;
    for (std::size_t& width : all) width += gap;
    return all;
  }
};

std::string wrapped(std::string_view text, std::size_t width, std::string_view lead = "") {
  std::string result(lead);
  std::size_t used = lead.size();
  for (const std::string& word : core::split(one_line(text), ' ')) {
    const std::size_t size = display_width(word);
    if (used > lead.size()) {
      const bool fits = used + 1 + size <= width;
      result += fits ? " " : '\n' + std::string(lead.size(), ' ');
      used = fits ? used + 1 : lead.size();
    }
    result += word;
    used += size;
  }
  return result + '\n';
}

bool marked(const Entry& entry) { return entry.tone == Tone::best || entry.tone == Tone::behind; }

// Every line of a column keeps room for the marks and asides of the others, so that the figures line up.
Grid terminal_grid(const Table& table) {
  Grid grid{std::vector(table.rows.size() + 1, std::vector<std::string>()), {}};
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    bool marks = false;
    std::size_t aside = 0;
    for (const auto& row : table.rows) {
      marks = marks || marked(row[column]);
      if (!row[column].detail.empty()) aside = std::max(aside, display_width(one_line(row[column].detail)) + 3);
    }
    grid.lines[0].push_back(one_line(table.columns[column].heading) + std::string(aside + (marks ? 2 : 0), ' '));
    for (std::size_t row = 0; row < table.rows.size(); ++row) {
      const Entry& entry = table.rows[row][column];
      const char* mark = entry.tone == Tone::best ? " *" : entry.tone == Tone::behind ? " ↓" : marks ? "  " : "";
      const std::string detail = entry.detail.empty() ? "" : " (" + one_line(entry.detail) + ')';
      grid.lines[row + 1].push_back(one_line(entry.text) + mark + detail +
                                    std::string(aside - display_width(detail), ' '));
    }
  }
  grid.measure();
  return grid;
}

struct Terminal {
  std::size_t width;

  std::size_t prose() const { return std::min<std::size_t>(width, 110); }

  std::string operator()(const Heading& heading) const {
    const std::string text = one_line(heading.text);
    return text + '\n' + std::string(std::min(width, display_width(text)), '=') + '\n';
  }

  std::string operator()(const Paragraph& paragraph) const { return wrapped(paragraph.text, prose()); }

  std::string operator()(const Bullets& bullets) const {
    std::string text;
    for (const std::string& item : bullets.items) text += wrapped(item, prose(), "- ");
    return text;
  }

  std::string operator()(const Code& code) const {
    return "  " + core::join(core::split(core::printable(code.text), '\n'), "\n  ") + '\n';
  }

  std::string operator()(const Figure& /*figure*/) const { return ""; }

  std::string operator()(const Table& table) const {
    const Grid grid = terminal_grid(table);
    std::vector<std::string> parts;
    for (const auto& columns : panels(table, grid.widths_with(2), width + 2)) {
      std::string& part = parts.emplace_back();
      for (std::size_t line = 0; line < grid.lines.size(); ++line) {
        for (const std::size_t column : columns)
          part += grid.padded(line, column, table.columns[column].numeric) + "  ";
        part.erase(part.find_last_not_of(' ') + 1) += '\n';
        if (line > 0) continue;
        for (const std::size_t column : columns) part += std::string(grid.widths[column], '-') + "  ";
        part.replace(part.size() - 2, 2, "\n");
      }
    }
    std::string text = (table.title.empty() ? "" : wrapped(table.title, width)) + core::join(parts, "\n");
    for (const std::string& note : table.notes) text += wrapped(note, prose());
    return text;
  }
};

std::string escape_markdown(std::string_view raw) {
  const std::string text = one_line(raw);
  const auto in_word = [&](std::size_t i) {
    return i < text.size() && std::isalnum(static_cast<unsigned char>(text[i])) != 0;
  };
  std::string result;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char letter = text[i];
    const bool emphasis = letter == '_' && !(in_word(i - 1) && in_word(i + 1));
    if (emphasis || std::string_view("\\`*[]|~$").find(letter) != std::string_view::npos) result += '\\';
    result += letter == '&' ? "&amp;" : letter == '<' ? "&lt;" : letter == '>' ? "&gt;" : std::string(1, letter);
  }
  return result;
}

// At the start of a line, a few more signs would begin a heading or a list.
std::string markdown_line(std::string_view raw) {
  std::string text = escape_markdown(core::trim(raw));
  const std::size_t sign = text.find_first_not_of("0123456789");
  if (sign == std::string::npos) return text;
  const std::string_view signs = sign == 0 ? "#+-=" : ".)";
  if (signs.find(text[sign]) != std::string_view::npos) text.insert(sign, "\\");
  return text;
}

std::string markdown_entry(const Entry& entry) {
  std::string text = escape_markdown(entry.text);
  if (entry.tone == Tone::best) text = "**" + text + "**";
  if (entry.tone == Tone::behind) text += " ↓";
  if (entry.tone == Tone::absent || entry.tone == Tone::failure) text = '*' + text + '*';
  return entry.detail.empty() ? text : text + " (" + escape_markdown(entry.detail) + ')';
}

struct Markdown {
  std::string operator()(const Heading& heading) const {
    std::string text = escape_markdown(heading.text);
    if (text.ends_with('#')) text.insert(text.size() - 1, "\\");
    return std::string(heading.level, '#') + ' ' + text + '\n';
  }

  std::string operator()(const Paragraph& paragraph) const { return markdown_line(paragraph.text) + '\n'; }

  std::string operator()(const Bullets& bullets) const {
    std::string text;
    for (const std::string& item : bullets.items) text += "- " + markdown_line(item) + '\n';
    return text;
  }

  std::string operator()(const Code& code) const {
    std::string fence = "```";
    while (code.text.find(fence) != std::string::npos) fence += '`';
    return fmt::format("{0}\n{1}\n{0}\n", fence, core::printable(code.text));
  }

  std::string operator()(const Figure& figure) const {
    return fmt::format("![{0}](figures/{0}.svg)\n\n{1}\n", figure.name, markdown_line(figure.caption));
  }

  // Cells are not padded: one changed figure then changes one line of a committed report.
  std::string operator()(const Table& table) const {
    Grid grid{{{}, {}}, {}};
    for (const Column& column : table.columns) {
      grid.lines[0].push_back(escape_markdown(column.heading));
      grid.lines[1].emplace_back(column.numeric ? "--:" : ":--");
    }
    for (const auto& row : table.rows)
      std::ranges::transform(row, std::back_inserter(grid.lines.emplace_back()), markdown_entry);
    grid.measure();

    std::vector<std::string> parts;
    if (!table.title.empty()) parts.push_back((*this)(Heading{table.title, 3}));
    for (const auto& columns : panels(table, grid.widths_with(3), 170)) {
      std::string& part = parts.emplace_back();
      for (const auto& line : grid.lines) {
        for (const std::size_t column : columns) part += "| " + line[column] + ' ';
        part += "|\n";
      }
    }
    for (const std::string& note : table.notes) parts.push_back(markdown_line(note) + '\n');
    return core::join(parts, "\n");
  }
};

std::string render(const Document& document, const auto& format) {
  std::string text;
  for (const Block& block : document) {
    const std::string part = std::visit(format, block);
    if (!text.empty() && !part.empty()) text += '\n';
    text += part;
  }
  return text;
}

}  // namespace

std::string to_terminal(const Document& document, std::size_t width) {
  return render(document, Terminal{std::clamp<std::size_t>(width, 40, 1000)});
}

std::string to_markdown(const Document& document) { return render(document, Markdown()); }

}  // namespace skewbench::report
