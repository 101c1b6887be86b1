#include "report/paper/paper.hpp"

#include "render/latex.hpp"
#include "report/sections/sections.hpp"
#include "report/verdict/verdict.hpp"

namespace skewbench::report {
namespace {

// A table may be read without the verdict, and so carries its warnings.
void add_warnings(Document& document, const Level& level) {
  const std::vector<std::string> all = warning_lines(level.study, level.verdict);
  for (Block& block : document)
    if (Table* table = std::get_if<Table>(&block)) table->notes.insert(table->notes.end(), all.begin(), all.end());
}

// The table of all of many methods goes without its ±, which would take twice the pages.
void narrow_wide_tables(Document& document, const Levels& levels) {
  for (const Level& level : levels) {
    const Analysis& study = level.study;
    if (study.outline.methods.size() <= most_with_sd || study.outline.datasets.size() <= most_turned) continue;
    Document narrow = mapped(up_to(study.metrics.size()), [&](auto one) -> Block { return means_table(study, one); });
    for (const Block& one : &level == &levels[0] ? narrow : for_level(study, narrow))
      for (Block& block : document)
        if (const Table* table = std::get_if<Table>(&block); table != nullptr && table->id == std::get<Table>(one).id)
          block = one;
  }
}

Document tables_by_classifier(const Levels& levels) {
  Document all;
  for (const Level& level : levels) {
    Document tables;
    for (const bool with_sd : {false, true})
      for (const std::size_t metric : up_to(level.study.metrics.size()))
        append(tables, classifier_tables(level.study, metric, with_sd));
    append(all, &level == &levels[0] ? tables : for_level(level.study, tables));
  }
  return all;
}

}  // namespace

std::string all_tables(const Levels& levels, Document document) {
  narrow_wide_tables(document, levels);
  add_warnings(document, levels[0]);
  const auto parts = mapped(part_lines(levels[0].study), [](const PartLine& line) { return line.text + '.'; });
  return to_latex(document) + latex_macro("skewbenchprotocol", prose({protocol_paragraph(levels), prose(parts)}));
}

std::vector<SignedFile> paper_files(const Levels& levels, Document document, const std::string& label) {
  const std::string prefix = label + ':';
  const Section section = write_section(levels, document, prefix);
  std::vector<SignedFile> files{{"section.tex", section.text},
                                {"section.bib", bib_file(section.references)},
                                {"subsection.tex", write_subsection(levels, document, prefix)}};
  narrow_wide_tables(document, levels);
  append(document, tables_by_classifier(levels));
  make_names_unique(document);
  add_warnings(document, levels[0]);
  for (const Block& block : document)
    if (const Table* table = std::get_if<Table>(&block))
      files.push_back(
          {"tables/" + table->id + ".tex", fmt::format("{}\n{}", latex_preamble, latex_table(*table, prefix))});
  return files;
}

}  // namespace skewbench::report
