// The LaTeX files of a report.
#pragma once

#include "report/files.hpp"
#include "report/phrases.hpp"

namespace skewbench::report {

// tables.tex: all of the document's tables, and the protocol as a command.
std::string all_tables(const Levels& levels, Document document);

// section.tex, section.bib, subsection.tex and tables/NAME.tex. Their labels hold `label`, so that one paper can take
// in several studies.
std::vector<SignedFile> paper_files(const Levels& levels, Document document, const std::string& label);

// ---- bibliography.cpp: BibTeX entries from the citations of methods and the credits of data sets

struct Reference {
  std::string key;    // "chawla2002smote"
  std::string label;  // for a paper without a bibliography: "Chawla et al., 2002"
  std::string entry;
};

// Takes apart "Authors (Year), Title, Venue, 1-9, doi:10.1/x", with commas or with full stops. Any other text is kept
// whole.
Reference parse_reference(std::string_view citation);

Reference data_reference(const std::string& names, const std::string& credit);

std::string bib_file(const std::vector<Reference>& references);

// ---- section.cpp

struct Section {
  std::string text;
  std::vector<Reference> references;
};

// Both show the document's figures for which in_section() holds.
Section write_section(const Levels& levels, const Document& document, const std::string& prefix);
std::string write_subsection(const Levels& levels, const Document& document, const std::string& prefix);
bool in_section(const Figure& figure);

}  // namespace skewbench::report
