#include <algorithm>

#include "core/text.hpp"
#include "render/characters.hpp"
#include "render/document.hpp"

namespace skewbench::render {
namespace {

using Tone = TableCell::Tone;

std::string wrapped(std::string_view text, std::size_t width, const std::string& lead = "") {
  const std::vector<std::string> lines = broken_lines(text, width - lead.size(), std::string::npos);
  return lead + core::join(lines, '\n' + std::string(lead.size(), ' ')) + '\n';
}

// Every line of a column keeps room for the marks and asides of the others, so that the figures line up.
TextGrid terminal_grid(const Table& table) {
  TextGrid lines(table.rows.size() + 1);
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    bool marks = false;
    std::size_t aside = 0;
    for (const auto& row : table.rows) {
      marks = marks || row[column].tone == Tone::best || row[column].tone == Tone::behind;
      if (!row[column].detail.empty()) aside = std::max(aside, display_width(one_line(row[column].detail)) + 3);
    }
    lines[0].push_back(one_line(table.columns[column].heading) + std::string(aside + (marks ? 2 : 0), ' '));
    for (std::size_t row = 0; row < table.rows.size(); ++row) {
      const TableCell& entry = table.rows[row][column];
      const char* mark = entry.tone == Tone::best ? " *" : entry.tone == Tone::behind ? " ↓" : marks ? "  " : "";
      const std::string detail = entry.detail.empty() ? "" : " (" + one_line(entry.detail) + ')';
      lines[row + 1].push_back(one_line(entry.text) + mark + detail + std::string(aside - display_width(detail), ' '));
    }
  }
  return lines;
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

  std::string operator()(const CodeBlock& code) const {
    return "  " + core::join(core::split(core::printable(code.text), '\n'), "\n  ") + '\n';
  }

  std::string operator()(const Figure& /*figure*/) const { return ""; }

  std::string operator()(const Table& table) const {
    TextGrid lines = terminal_grid(table);
    const std::vector<std::size_t> widths = column_widths(lines, 2);
    std::vector<std::string> rule(widths.size());
    std::ranges::transform(widths, rule.begin(), [](std::size_t room) { return std::string(room - 2, '-'); });
    if (table.footer > 0) lines.insert(lines.end() - table.footer, rule);
    lines.insert(lines.begin() + 1, rule);
    std::vector<std::string> parts;
    for (const auto& columns : cut_to_width(table, widths, width + 2)) {
      std::string& part = parts.emplace_back();
      for (const auto& line : lines) {
        for (const std::size_t i : columns) {
          const std::string padding(widths[i] - 2 - display_width(line[i]), ' ');
          part += (table.columns[i].numeric ? padding + line[i] : line[i] + padding) + "  ";
        }
        part.erase(part.find_last_not_of(' ') + 1) += '\n';
      }
    }
    std::string text = (table.title.empty() ? "" : wrapped(table.title, width)) + core::join(parts, "\n");
    for (const std::string& note : table.notes) text += wrapped(note, prose());
    return text;
  }
};

}  // namespace

std::string to_terminal(const Document& document, std::size_t width) {
  return joined_blocks(document, Terminal{std::clamp<std::size_t>(width, 40, 1000)});
}

}  // namespace skewbench::render
