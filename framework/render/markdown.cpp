#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "core/text.hpp"
#include "render/characters.hpp"
#include "render/document.hpp"

namespace skewbench::render {
namespace {

using Tone = TableCell::Tone;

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

std::string markdown_entry(const TableCell& entry) {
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

  std::string operator()(const CodeBlock& code) const {
    std::string fence = "```";
    while (code.text.find(fence) != std::string::npos) fence += '`';
    return fmt::format("{0}\n{1}\n{0}\n", fence, core::printable(code.text));
  }

  std::string operator()(const Figure& figure) const {
    return fmt::format("![{0}](figures/{0}.svg)\n\n{1}\n", figure.name, markdown_line(figure.caption));
  }

  // Cells are not padded: one changed figure then changes one line of a committed report.
  std::string operator()(const Table& table) const {
    TextGrid lines(2);
    for (const TableColumn& column : table.columns) {
      lines[0].push_back(escape_markdown(column.heading));
      lines[1].emplace_back(column.numeric ? "--:" : ":--");
    }
    for (const auto& row : table.rows)
      std::ranges::transform(row, std::back_inserter(lines.emplace_back()), markdown_entry);

    std::vector<std::string> parts;
    if (!table.title.empty()) parts.push_back((*this)(Heading{table.title, 3}));
    std::string& grid = parts.emplace_back();
    for (const auto& line : lines) grid += "| " + core::join(line, " | ") + " |\n";
    for (const std::string& note : table.notes) parts.push_back(markdown_line(note) + '\n');
    return core::join(parts, "\n");
  }
};

}  // namespace

std::string to_markdown(const Document& document) { return joined_blocks(document, Markdown()); }

}  // namespace skewbench::render
