// BibTeX entries from the citations that methods give, and from the credits of data sets.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace skewbench::report {

struct Reference {
  std::string key;    // "chawla2002smote"
  std::string label;  // for a paper without a bibliography: "Chawla et al., 2002"
  std::string entry;
};

// Takes apart "Authors (Year), Title, Venue", with commas or with full stops. Any other text is kept whole.
Reference parse_reference(std::string_view citation);

Reference data_reference(const std::string& names, const std::string& credit);

std::string bib_file(const std::vector<Reference>& references);

}  // namespace skewbench::report
