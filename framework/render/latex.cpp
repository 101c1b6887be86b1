#include "render/latex.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/text.hpp"
#include "render/characters.hpp"

namespace skewbench::render {
namespace {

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

}  // namespace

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

// LaTeX has known the folder of the file that it is reading since 2020. At 410 pt, type of 12 pixels has 8.5 pt.
std::string latex_figure(const Figure& figure, std::string_view prefix) {
  return fmt::format(
      R"(\edef\skewbenchfigure{{\ifdefined\CurrentFilePath\ifx\CurrentFilePath\empty\else\CurrentFilePath/\fi\fi
  \detokenize{{figures/{0}.pdf}}}}%
\IfFileExists{{\skewbenchfigure}}{{%
Figure~\ref{{fig:{2}{0}}} shows {3}.
\begin{{figure*}}[htbp]
\centering
\includegraphics[width=\ifdim\linewidth>410pt 410pt\else\linewidth\fi,height=.83\textheight,keepaspectratio]
  {{\skewbenchfigure}}
\caption{{{1}}}
\label{{fig:{2}{0}}}
\end{{figure*}}%
}}{{\typeout{{Skewbench: \skewbenchfigure\space is not there. Make it with skewbench report --pdf.}}}}%
)",
      figure.name, latex_prose(figure.caption), prefix, latex_prose(figure.subject));
}

}  // namespace skewbench::render
