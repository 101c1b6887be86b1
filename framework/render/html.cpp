// A page without scripts, links to other files or web fonts.
#include <fmt/core.h>

#include <array>
#include <utility>

#include "core/text.hpp"
#include "render/characters.hpp"
#include "render/document.hpp"

namespace skewbench::render {
namespace {

constexpr std::string_view head = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,">
<style>
:root { --ink: #1c2430; --soft: #5b6675; --rule: #d9dee5; --wash: #f4f6f9; --accent: #0b62a4; }
* { box-sizing: border-box; }
body { margin: 0; background: #fff; color: var(--ink); font: 15px/1.55 system-ui, "Segoe UI", Helvetica, sans-serif; }
main { max-width: 74.5rem; margin: 0 auto; padding: 0 1.25rem 4rem; }
h1 { margin: 1.6rem 0 .2rem; font-size: 1.7rem; line-height: 1.25; }
h1 + p { margin-top: 0; color: var(--soft); }
h2 { margin: 1.8rem 0 .8rem; padding-bottom: .25rem; border-bottom: 1px solid var(--rule); font-size: 1.25rem; }
h3 { margin: 1.7rem 0 .5rem; font-size: 1rem; }
h1, h3, p, li { overflow-wrap: anywhere; }
p, ul { max-width: 54rem; margin: .6rem 0; }
ul { padding-left: 1.2rem; }
li { margin: .25rem 0; }
h2:first-of-type + p { padding: .8rem 1rem; border-left: 4px solid var(--accent); background: #edf4fa; font-size: 1.05rem; }
.warning { padding: .7rem 1rem; border-left: 4px solid #b3261e; background: #fdf0ef; }
details { border-top: 1px solid var(--rule); }
details > div { padding-bottom: 1.6rem; }
summary { padding: .6rem 0; cursor: pointer; }
summary h2 { display: inline; margin: 0 0 0 .3rem; border: 0; font-size: 1.05rem; }
pre { max-height: 32rem; padding: .7rem 1rem; overflow: auto; border-radius: 4px; background: var(--wash); font-size: .85rem; }
.table { width: fit-content; max-width: 100%; overflow: auto; border-block: 2px solid var(--ink); }
.table.long { max-height: min(78vh, 48rem); }
table { border-collapse: separate; border-spacing: 0; font-size: .88rem; font-variant-numeric: tabular-nums; }
th, td { padding: .28rem 1rem .28rem .7rem; background: #fff; text-align: right; vertical-align: top; white-space: nowrap; }
thead th { position: sticky; top: 0; z-index: 2; border-bottom: 1px solid var(--ink); vertical-align: bottom; }
tr > :first-child { position: sticky; left: 0; z-index: 1; }
thead tr > :first-child { z-index: 3; }
tbody tr:nth-child(even) td { background: var(--wash); }
tbody tr:hover td { background: #e7f0f8; }
.text { text-align: left; }
.footer td { font-weight: 600; }
tr:not(.footer) + .footer td { border-top: 1px solid var(--ink); }
.best { color: var(--accent); font-weight: 700; }
.behind i { display: inline-block; width: 0; color: var(--soft); font-style: normal; text-indent: .15em; }
.absent { color: var(--soft); font-style: italic; }
.failure { color: #b3261e; font-style: italic; }
small { display: block; color: var(--soft); font-weight: 400; }
.note, figcaption { max-width: 54rem; margin: .4rem 0; color: var(--soft); font-size: .85rem; }
figure { margin: 1.6rem 0 2.2rem; }
figure svg { min-width: min(100%, 46rem); max-width: 100%; height: auto; }
@media print { .table, .table.long, pre { max-height: none; overflow: visible; }
               figure { break-inside: avoid; } }
</style>
)";

std::string html_entry(const TableCell& entry, const TableColumn& column) {
  constexpr std::array<std::string_view, 5> tones{"", "best", "behind", "absent", "failure"};
  std::string classes(tones.at(static_cast<std::size_t>(entry.tone)));
  if (!column.numeric) classes += classes.empty() ? "text" : " text";
  std::string text = classes.empty() ? "<td>" : "<td class=\"" + classes + "\">";
  text += escape_xml(entry.text);
  if (entry.tone == TableCell::Tone::behind) text += "<i>↓</i>";
  if (!entry.detail.empty()) text += "<small>" + escape_xml(entry.detail) + "</small>";
  return text + "</td>";
}

struct Html {
  std::string operator()(const Heading& heading) const {
    const std::string anchor = heading.level == 2 ? fmt::format(" id=\"{}\"", slug(heading.text)) : "";
    // The anchor is inside the fold, so that a browser opens it on the way there.
    if (heading.folded)
      return fmt::format("<details><summary><h2>{}</h2></summary><div{}>\n", escape_xml(heading.text), anchor);
    return fmt::format("<h{0}{1}>{2}</h{0}>\n", heading.level, anchor, escape_xml(heading.text));
  }

  std::string operator()(const Paragraph& paragraph) const {
    return (paragraph.warning ? "<p class=\"warning\">" : "<p>") + escape_xml(paragraph.text) + "</p>\n";
  }

  std::string operator()(const Bullets& bullets) const {
    std::string text = "<ul>\n";
    for (const std::string& item : bullets.items) text += "<li>" + escape_xml(item) + "</li>\n";
    return text + "</ul>\n";
  }

  std::string operator()(const CodeBlock& code) const { return "<pre>" + escape_xml(code.text) + "</pre>\n"; }

  // Inside HTML a drawing needs no namespace, and without it the page names no address at all.
  std::string operator()(const Figure& figure) const {
    std::string svg = figure.svg;
    const std::size_t start = svg.find(" xmlns=\"");
    if (start != std::string::npos) svg.erase(start, svg.find('"', start + 8) + 1 - start);
    return fmt::format("<figure id=\"figure-{}\">\n{}<figcaption>{}</figcaption>\n</figure>\n", figure.name, svg,
                       escape_xml(figure.caption));
  }

  std::string operator()(const Table& table) const {
    std::string text = table.title.empty() ? "" : (*this)(Heading{table.title, 3});
    const bool is_long = table.rows.size() > 32;
    // Some browsers hide their scroll bars.
    std::vector<std::string> hidden;
    if (is_long) hidden.push_back(core::counted(table.rows.size(), "row"));
    if (table.columns.size() > 12) hidden.push_back(core::counted(table.columns.size() - table.stub, "column"));
    if (!hidden.empty()) text += fmt::format("<p class=\"note\">Scroll for all {}.</p>\n", core::join(hidden, " and "));
    text += fmt::format("<div class=\"table{}\" tabindex=\"0\"{}><table>\n<thead><tr>", is_long ? " long" : "",
                        table.id.empty() ? "" : " id=\"table-" + table.id + '"');
    for (const TableColumn& column : table.columns)
      text += (column.numeric ? "<th>" : "<th class=\"text\">") + escape_xml(column.heading) + "</th>";
    text += "</tr></thead>\n<tbody>\n";
    for (const std::vector<TableCell>& row : table.rows) {
      text += &row >= table.rows.data() + table.rows.size() - table.footer ? "<tr class=\"footer\">" : "<tr>";
      for (std::size_t i = 0; i < row.size(); ++i) text += html_entry(row[i], table.columns[i]);
      text += "</tr>\n";
    }
    text += "</tbody>\n</table></div>\n";
    for (const std::string& note : table.notes) text += "<p class=\"note\">" + escape_xml(note) + "</p>\n";
    return text;
  }
};

}  // namespace

std::string to_html(const Document& document, const std::string& title) {
  std::string text = fmt::format("{}<title>{}</title>\n</head>\n<body>\n<main>\n", head, escape_xml(title));
  std::string_view fold_end;
  for (const Block& block : document) {
    if (const auto* heading = std::get_if<Heading>(&block); heading != nullptr && heading->level == 2)
      text += std::exchange(fold_end, heading->folded ? "</div></details>\n" : "");
    text += std::visit(Html(), block);
  }
  return text.append(fold_end) + "</main>\n</body>\n</html>\n";
}

}  // namespace skewbench::render
