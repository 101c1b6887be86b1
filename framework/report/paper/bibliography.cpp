#include <regex>

#include "core/hash.hpp"
#include "render/latex.hpp"
#include "report/paper/paper.hpp"

namespace skewbench::report {
namespace {

// BibTeX counts a brace even after a backslash.
std::string bib_text(std::string_view text) {
  return replaced(replaced(escape_latex(text), "\\{", "\\textbraceleft{}"), "\\}", "\\textbraceright{}");
}

using BibFields = std::vector<std::pair<const char*, std::string>>;

struct Venue {
  const char* type;
  BibFields fields;
};

Venue unknown_venue(std::string_view text) { return {"misc", {{"howpublished", bib_text(text)}}}; }

// "in KDD" is a meeting, and "Machine Learning 45(1)" a journal, with or without its number.
Venue read_place(const std::string& text) {
  if (text.starts_with("in ") || text.starts_with("In "))
    return {"inproceedings", {{"booktitle", bib_text(text.substr(3))}}};
  static const std::regex journal(R"((\D{1,200}) (\d{1,3})(?:\(([\d-]{1,9})\))?)");
  std::smatch parts;
  if (!std::regex_match(text, parts, journal)) return unknown_venue(text);
  return {"article", {{"journal", bib_text(parts.str(1))}, {"volume", parts.str(2)}, {"number", parts.str(3)}}};
}

// Either may be followed by its pages and its DOI.
Venue read_venue(const std::string& text) {
  static const std::regex ending(R"((?:, (\d{1,6})-(\d{1,6}))?(?:[,.] doi:(10\.[\w./:()-]{1,200}))?$)");
  std::smatch parts;
  std::regex_search(text, parts, ending);
  Venue venue = read_place(parts.prefix());
  if (parts[1].matched) venue.fields.emplace_back("pages", parts.str(1) + "--" + parts.str(2));
  venue.fields.emplace_back("doi", parts.str(3));
  return venue;
}

Reference bib_entry(const std::string& key, std::string label, BibFields fields, const Venue& venue) {
  std::string entry = fmt::format("@{}{{{}", venue.type, key);
  fields.insert(fields.end(), venue.fields.begin(), venue.fields.end());
  for (const auto& [name, value] : fields)
    if (!value.empty()) entry += fmt::format(",\n  {} = {{{}}}", name, value);
  return {key, std::move(label), entry + "\n}\n"};
}

// In "Chawla, N. V., Bowyer, K. and Hall" initials belong to the name before them.
std::vector<std::string> author_names(std::string text) {
  for (const char* joint : {" and ", " & ", ";"}) text = replaced(text, joint, ",");
  std::vector<std::string> names;
  for (const std::string& piece : core::split(replaced(text, " et al.", ",others"), ',')) {
    const std::string name(core::trim(piece));
    const bool initials =
        name.ends_with('.') && std::ranges::none_of(name, [](char one) { return one >= 'a' && one <= 'z'; });
    if (initials && !names.empty() && names.back().find(',') == std::string::npos)
      names.back() += ", " + name;
    else if (!name.empty())
      names.push_back(name);
  }
  return names;
}

std::string surname(const std::string& name) { return name.substr(0, name.find(',')); }

std::string key_word(std::string_view text) {
  std::string word = slug(text);
  std::erase_if(word, [](char one) { return one == '-' || (one & 0x80) != 0; });
  return word;
}

}  // namespace

Reference parse_reference(std::string_view citation) {
  if (citation.ends_with('.')) citation.remove_suffix(1);
  static const std::regex year_and_stop(R"( \((\d{4})\)([.,:]?) )");
  std::match_results<std::string_view::const_iterator> parts;
  const bool dated = std::regex_search(citation.begin(), citation.end(), parts, year_and_stop);
  const std::vector<std::string> authors = author_names(dated ? parts.prefix().str() : "");
  if (authors.empty()) {
    const std::string start = broken_lines(citation, 30, 30)[0];
    return bib_entry("source-" + core::sha256(citation).substr(0, 6), std::string(citation), {{"key", bib_text(start)}},
                     unknown_venue(citation));
  }
  const std::string year = parts[1];
  const std::string rest = parts.suffix();
  const std::string title = rest.substr(0, rest.find(parts[2] == "." ? ". " : ", "));
  const auto long_words = where(core::split(title, ' '), [](const std::string& word) { return word.size() > 3; });
  std::string names = surname(authors[0]);
  const std::string key = key_word(names) + year + (long_words.empty() ? "" : key_word(long_words[0]));
  if (authors.size() > 1)
    names += authors.size() == 2 && authors[1] != "others" ? " and " + surname(authors[1]) : " et al.";
  return bib_entry(key, names + ", " + year,
                   {{"author", core::join(mapped(authors, bib_text), " and ")},
                    {"title", '{' + bib_text(title) + '}'},
                    {"year", year}},
                   read_venue(rest.substr(std::min(title.size() + 2, rest.size()))));
}

Reference data_reference(const std::string& names, const std::string& credit) {
  return bib_entry("data-" + core::sha256(credit).substr(0, 6), credit,
                   {{"key", bib_text(credit)}, {"title", "{Data: " + bib_text(names) + '}'}}, unknown_venue(credit));
}

// The commands are for a paper without hyperref, where a style would set the underscore of a DOI as plain text.
std::string bib_file(const std::vector<Reference>& references) {
  return R"(@preamble{{\providecommand{\skewbenchchar}[2]{\ifdefined\Umathcode#2\else[U+#1]\fi}
  \providecommand{\href}[2]{#2} \providecommand{\path}[1]{\texttt{\detokenize{#1}}}
  \providecommand{\doi}[1]{\href{https://doi.org/#1}{\texttt{\detokenize{#1}}}}}}

)" + core::join(mapped(references, &Reference::entry), "\n");
}

}  // namespace skewbench::report
