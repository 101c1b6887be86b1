// The LaTeX files of a report.
#pragma once

#include "report/files.hpp"
#include "report/phrases.hpp"

namespace skewbench::report {

// tables.tex: all of the document's tables, and the protocol as a command.
std::string all_tables(const Analysis& study, const Verdict& verdict, Document document);

// section.tex, section.bib and tables/NAME.tex. Their labels hold `label`, so that one paper can take in two studies.
std::vector<SignedFile> paper_files(const Analysis& study, const Verdict& verdict, Document document,
                                    const std::string& label);

// Whether section.tex shows this figure.
bool in_section(const Figure& figure);

}  // namespace skewbench::report
