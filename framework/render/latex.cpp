// Without longtable, a large table is cut into floats that each fit a page.
#include "render/latex.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "core/text.hpp"
#include "render/characters.hpp"

namespace skewbench::render {
namespace {

using Tone = TableCell::Tone;

constexpr std::size_t page_characters = 100;
constexpr std::size_t page_lines = 60;
constexpr std::size_t roomy_lines = 32;  // a longer table is set smaller and closer
constexpr std::size_t widest_cell = 36;

// LaTeX holds a limited number of floats that wait for a page.
constexpr std::size_t floats_between_flushes = 16;

// clang-format off
constexpr auto commands = std::to_array<std::pair<char32_t, std::string_view>>({
    {U'\\', "\\textbackslash{}"}, {U'~', "\\textasciitilde{}"}, {U'^', "\\textasciicircum{}"},
    {U'<', "\\textless{}"}, {U'>', "\\textgreater{}"}, {U'|', "\\textbar{}"}, {U'"', "\\texttt{\\char34}"},
    {U'`', "\\`{}"}, {U'[', "{[}"}, {U']', "{]}"}, {U'*', "{*}"}, {U'±', "$\\pm$"}, {U'×', "$\\times$"},
    {U'−', "$-$"}, {U'–', "--"}, {U'—', "---"}, {U'…', "\\dots{}"}, {U'↓', "$\\downarrow$"}, {U'²', "$^2$"},
    {U'≤', "$\\le$"}, {U'≥', "$\\ge$"}, {U'’', "'"}, {U'µ', "$\\mu$"}, {U'μ', "$\\mu$"}, {U'α', "$\\alpha$"},
    {U'β', "$\\beta$"}, {U'γ', "$\\gamma$"}, {U'δ', "$\\delta$"}, {U'ε', "$\\varepsilon$"}, {U'κ', "$\\kappa$"},
    {U'λ', "$\\lambda$"}, {U'ν', "$\\nu$"}, {U'ρ', "$\\rho$"}, {U'σ', "$\\sigma$"}, {U'χ', "$\\chi$"}});
// clang-format on

// The accented letters that pdfLaTeX can set in its default font encoding.
bool in_default_fonts(char32_t code) {
  constexpr std::u32string_view lacking = U"Ðð÷ÞþĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲųſ";
  return code < 0x80 || (code >= U'À' && code <= 0x17f && lacking.find(code) == std::u32string_view::npos);
}

// `place` is t or b: the line that is level with the rest of the row.
std::string stacked(const std::vector<std::string>& lines, const TableColumn& column, char place) {
  if (lines.size() == 1) return escape_latex(lines[0]);
  std::vector<std::string> escaped(lines.size());
  std::ranges::transform(lines, escaped.begin(), escape_latex);
  return fmt::format("\\begin{{tabular}}[{}]{{@{{}}{}@{{}}}}{}\\end{{tabular}}", place, column.numeric ? 'r' : 'l',
                     core::join(escaped, "\\\\"));
}

std::vector<std::string> cell_lines(const TableCell& entry) {
  return broken_lines(entry.text, widest_cell, widest_cell);
}

std::string latex_entry(const TableCell& entry, const TableColumn& column) {
  const bool negative = column.numeric && entry.text.starts_with('-');
  const std::string text =
      negative ? "$-$" + escape_latex(entry.text.substr(1)) : stacked(cell_lines(entry), column, 't');
  if (entry.tone == Tone::best) return "\\textbf{" + text + '}';
  if (entry.tone == Tone::behind) return text + "\\rlap{$^\\downarrow$}";
  return entry.tone == Tone::normal ? text : "\\emph{" + text + '}';
}

bool has_detail(const std::vector<TableCell>& row) {
  return std::ranges::any_of(row, [](const TableCell& entry) { return !entry.detail.empty(); });
}

// A table as it is set: in characters across, and lines down.
struct Setting {
  const Table& table;
  std::vector<std::vector<std::string>> headings;
  std::vector<std::size_t> widths;
  std::vector<std::size_t> tops;  // of each row, and then the bottom

  explicit Setting(const Table& given) : table(given), widths(given.columns.size()), tops(1) {
    for (const std::vector<TableCell>& row : table.rows) {
      std::size_t height = 1;
      for (std::size_t i = 0; i < row.size(); ++i) {
        const std::vector<std::string> lines = cell_lines(row[i]);
        height = std::max(height, lines.size());
        widen(i, lines);
      }
      tops.push_back(tops.back() + height + (has_detail(row) ? 1 : 0));
    }
    for (std::size_t i = 0; i < widths.size(); ++i)
      widen(i, headings.emplace_back(broken_lines(table.columns[i].heading, std::max<std::size_t>(widths[i], 10) - 2,
                                                  std::max<std::size_t>(widths[i], 18) - 2)));
  }

  void widen(std::size_t column, const std::vector<std::string>& lines) {
    for (const std::string& line : lines) widths[column] = std::max(widths[column], display_width(line) + 2);
  }

  std::string tabular(std::size_t first, std::size_t end, const std::vector<std::size_t>& columns) const {
    const auto line = [&](const auto& field) {
      std::vector<std::string> fields(columns.size());
      std::ranges::transform(columns, fields.begin(), field);
      return core::join(fields, " & ") + " \\\\\n";
    };
    std::string text = "\\begin{tabular}{";
    for (const std::size_t column : columns) text += table.columns[column].numeric ? 'r' : 'l';
    text += "}\n\\toprule\n" + line([&](std::size_t i) { return stacked(headings[i], table.columns[i], 'b'); });
    for (std::size_t place = first; place < end; ++place) {
      const std::vector<TableCell>& row = table.rows[place];
      if (place == first || place + table.footer == table.rows.size()) text += "\\midrule\n";
      text += line([&](std::size_t i) { return latex_entry(row[i], table.columns[i]); });
      if (!has_detail(row)) continue;
      text += line([&](std::size_t i) {
        return row[i].detail.empty() ? std::string() : "{\\scriptsize(" + escape_latex(row[i].detail) + ")}";
      });
    }
    return text + "\\bottomrule\n\\end{tabular}";
  }
};

std::vector<std::string> floats(const Table& table, std::string_view prefix, bool whole) {
  const Setting set(table);
  const std::size_t lines = set.tops.back();
  const std::size_t pages = std::max<std::size_t>(1, (lines + page_lines - 1) / page_lines);
  const auto first_row = [&](std::size_t page) -> std::size_t {
    return std::ranges::lower_bound(set.tops, page * lines / pages) - set.tops.begin();
  };
  const std::size_t room =
      whole ? std::accumulate(set.widths.begin(), set.widths.end(), std::size_t{0}) : page_characters;
  std::vector<std::string> all;
  for (const auto& columns : cut_to_width(table, set.widths, room)) {
    for (std::size_t page = 0; page < pages; ++page) {
      const bool first = all.empty();
      std::string text = "\\begin{table}[htbp]\n\\centering\\small\n";
      // Every part has the table's one number, and its own anchor where the paper loads hyperref.
      if (!first)
        text += fmt::format("\\addtocounter{{table}}{{-1}}\\def\\theHtable{{\\thetable.part{}}}\n", all.size());
      text += fmt::format("\\caption{{{}{}}}\n", latex_prose(table.title), first ? "" : " (continued)");
      if (first && !table.id.empty()) text += fmt::format("\\label{{tab:{}{}}}\n", prefix, table.id);
      if (lines / pages > roomy_lines) text += "\\footnotesize\\renewcommand{\\arraystretch}{0.9}\n";
      if (whole && room > page_characters * 3 / 4) text += "\\setlength{\\tabcolsep}{3pt}\n";
      text += "\\smallskip\n\\skewbenchfit{%\n" + set.tabular(first_row(page), first_row(page + 1), columns) + "}\n";
      if (first && !table.notes.empty())
        text += fmt::format("\\par\\smallskip\\parbox{{\\linewidth}}{{\\footnotesize {}}}\n",
                            latex_prose(core::join(table.notes, " ")));
      all.push_back(text + "\\end{table}\n");
    }
  }
  return all;
}

}  // namespace

const std::string_view latex_preamble = R"(% Written by Skewbench. Needs \usepackage{booktabs,graphicx}.
% pdfLaTeX shows a character outside its fonts by its code point; XeLaTeX and LuaLaTeX set the character itself.
\providecommand{\skewbenchchar}[2]{\ifdefined\Umathcode#2\else{\footnotesize[U+#1]}\fi}
% Scales down what is too wide for the text, or too tall for a page with its caption.
\providecommand{\skewbenchfit}[1]{\resizebox*{!}{\ifdim\totalheight>.74\textheight.74\textheight\else\totalheight\fi}{%
  \resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{#1}}}
)";

std::string escape_latex(std::string_view text) {
  const std::string line = one_line(text);
  std::string result;
  for (std::string_view rest = line; !rest.empty();) {
    const Character letter = take_character(rest);
    const auto command = std::ranges::find(commands, letter.code, [](const auto& one) { return one.first; });
    if (command != commands.end()) {
      result += command->second;
    } else if (!in_default_fonts(letter.code)) {
      result +=
          fmt::format("\\protect\\skewbenchchar{{{:04X}}}{{{}}}", static_cast<unsigned>(letter.code), letter.bytes);
    } else {
      if (std::u32string_view(U"#$%&_{}").find(letter.code) != std::u32string_view::npos) result += '\\';
      result += letter.bytes;
      const bool ligature = std::u32string_view(U"-',").find(letter.code) != std::u32string_view::npos;
      if (ligature && rest.starts_with(letter.bytes)) result += "{}";
    }
  }
  return result;
}

std::string latex_prose(std::string_view text) {
  std::vector<std::string> words = core::split(one_line(text), ' ');
  for (std::string& word : words) {
    std::vector<std::string> pieces = broken_lines(word, 24, 12);
    std::ranges::transform(pieces, pieces.begin(), escape_latex);
    word = core::join(pieces, "\\hspace{0pt plus 1pt}");
  }
  return core::join(words, " ");
}

std::string latex_macro(const std::string& name, const std::string& text) {
  return fmt::format("\n\\gdef\\{}{{{{\\sloppy {}\\par}}}}\n", name, latex_prose(text));
}

std::string latex_table(const Table& table, std::string_view prefix, bool whole) {
  return core::join(floats(table, prefix, whole), "\n");
}

// LaTeX has known the folder of the file that it is reading since 2020.
std::string latex_figure(const Figure& figure, std::string_view prefix, std::string_view subject) {
  return fmt::format(
      R"(\edef\skewbenchfigure{{\ifdefined\CurrentFilePath\ifx\CurrentFilePath\empty\else\CurrentFilePath/\fi\fi
  \detokenize{{figures/{0}.pdf}}}}
\IfFileExists{{\skewbenchfigure}}{{%
Figure~\ref{{fig:{2}{0}}} shows {3}.
\begin{{figure}}[htbp]
\centering
\skewbenchfit{{\includegraphics[scale=0.8]{{\skewbenchfigure}}}}
\caption{{{1}}}
\label{{fig:{2}{0}}}
\end{{figure}}
}}{{\typeout{{Skewbench: \skewbenchfigure\space is not there. Make it with skewbench report --pdf.}}}}
)",
      figure.name, latex_prose(figure.caption), prefix, latex_prose(subject));
}

std::string to_latex(const Document& document) {
  std::string text(latex_preamble);
  std::size_t count = 0;
  for (const Block& block : document) {
    const Table* table = std::get_if<Table>(&block);
    if (table == nullptr) continue;
    for (const std::string& part : floats(*table, "", false)) {
      if (count > 0 && count % floats_between_flushes == 0) text += "\n\\clearpage\n";
      text += '\n' + part;
      ++count;
    }
  }
  return text;
}

}  // namespace skewbench::render
