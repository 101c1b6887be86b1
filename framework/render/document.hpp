// The one model behind every output format. All of its strings are plain text, which each format escapes in its own
// way.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace skewbench::render {

struct TableCell {
  enum class Tone : std::uint8_t {
    normal,
    best,     // bold, or starred on a terminal
    behind,   // followed by a down arrow
    absent,   // words in place of a figure, by no one's fault
    failure,  // words in place of a figure that should be there
  };

  TableCell(std::string shown = "", Tone emphasis = Tone::normal) : text(std::move(shown)), tone(emphasis) {}
  TableCell(const char* shown) : text(shown) {}

  std::string text;
  std::string detail;  // an aside in small print: "r=300%"
  Tone tone = Tone::normal;
};

struct TableColumn {
  std::string heading;
  bool numeric = true;  // set flush right
};

struct Table {
  std::string id{};  // letters, digits and hyphens: the LaTeX label and the HTML anchor
  std::string title{};
  std::vector<TableColumn> columns{};
  std::vector<std::vector<TableCell>> rows{};  // one entry a column
  std::vector<std::string> notes{};
  std::size_t stub = 1;    // the leading columns, which name a row and are repeated when a wide table is cut
  std::size_t footer = 0;  // the last rows, which sum up the others
};

struct Heading {
  std::string text;
  int level = 2;
  bool folded = false;  // HTML hides what follows, up to the next heading of level 2, until it is asked for
};

struct Paragraph {
  std::string text;
  bool warning = false;  // HTML sets it apart
};

struct Bullets {
  std::vector<std::string> items;
};

struct CodeBlock {
  std::string text;
};

// Markdown links to figures/NAME.svg, and HTML holds the drawing itself. The other formats leave it out.
struct Figure {
  std::string name;  // letters, digits and hyphens
  std::string caption;
  std::string svg;
  std::string subject{};  // of one that suits a paper: the end of "Figure 1 shows"
};

using Block = std::variant<Heading, Paragraph, Bullets, CodeBlock, Table, Figure>;
using Document = std::vector<Block>;

void append(Document& document, Document more);

// Numbers the tables that share an id and the figures that share a name, from the second on.
void make_names_unique(Document& document);

// Removes the columns that hold nothing but dashes.
void drop_blank_columns(Table& table);

// Rows become columns, and the stub's one column the headings. `corner` heads the new stub.
Table transposed(const Table& table, std::string corner);

// The room that each column of a table's finished text takes, with the gap after it.
using TextGrid = std::vector<std::vector<std::string>>;
std::vector<std::size_t> column_widths(const TextGrid& lines, std::size_t gap);

// The columns of each of the parts that are at most `width` characters wide, if one column allows that.
using TableParts = std::vector<std::vector<std::size_t>>;
TableParts cut_to_width(const Table& table, const std::vector<std::size_t>& widths, std::size_t width);

// Each block as `format` writes it, with a blank line between.
std::string joined_blocks(const Document& document, const auto& format) {
  std::string text;
  for (const Block& block : document)
    if (const std::string part = std::visit(format, block); !part.empty()) text += text.empty() ? part : '\n' + part;
  return text;
}

std::string to_terminal(const Document& document, std::size_t width);
std::string to_markdown(const Document& document);

// The tables alone, as floats for \input. They need booktabs and graphicx.
std::string to_latex(const Document& document);

// A whole page that needs no other file.
std::string to_html(const Document& document, const std::string& title);

}  // namespace skewbench::render
