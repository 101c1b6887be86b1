// Which of a label's values are one class, and which of the words for "missing" is a class after all.
#include <cctype>

#include "data/label/labelling.hpp"
#include "formats/limits.hpp"

namespace skewbench::data {
namespace {

using namespace formats;

// Letter case is a matter of style in "Mild" and "MILD", and of meaning in the codes "Aa" and "hId".
bool is_cased_code(const std::string& name) {
  const auto rises = [](unsigned char one, unsigned char next) {
    return std::islower(one) != 0 && std::isupper(next) != 0;
  };
  return (name.size() <= 2 && !read_number(name)) || std::ranges::adjacent_find(name, rises) != name.end();
}

// Whether two spellings may well be two classes: both are common, and one is such a code.
bool may_differ(const Class& usual, const Class& variant) {
  return variant.count >= 5 && 10 * variant.count >= usual.count &&
         (is_cased_code(usual.name) || is_cased_code(variant.name));
}

bool is_capital_code(const Class& one) {
  return one.name.size() >= 2 && one.name.size() <= 6 &&
         one.name.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ") == std::string::npos;
}

void make_class(Labelling& labelling, const std::string& word, const auto& test) {
  const double code = labelling.grid.parsers[labelling.column].add_word(word);
  for (std::size_t row = 0; row < labelling.grid.rows(); ++row)
    if (double& cell = labelling.grid.at(row, labelling.column); test(cell)) cell = code;
}

}  // namespace

// Beside a single class, a word such as "NA" or "null" can only be the other one. So can a blank, if most rows have it.
// Among other codes in capitals, NA is one too, if it is about as common.
void promote_missing_word(Labelling& labelling) {
  const Grid& grid = labelling.grid;
  Names gaps;
  for (const auto& [text, cell] : grid.parsers[labelling.column].known)
    if (is_gap(cell)) gaps.push_back(text);
  if (gaps.empty()) return;
  const Classes classes =
      classes_of(grid, labelling.column, labelling.options().keeps_classes() ? core::most_classes : 1);
  if (gaps.size() == 1 && classes.size() == 1) {
    if (!among(gaps[0], {"na", "n/a", "null"}) && !is_ticked(grid, labelling.column)) return;
    make_class(labelling, gaps[0], is_gap);
    labelling.say("{} is taken as a class, since there is only one other.",
                  gaps[0].empty() ? "A blank label" : "The label " + shown(gaps[0]));
    return;
  }
  const auto& known = grid.parsers[labelling.column].known;
  const auto is_na = [](double cell) { return bits_of(cell) == bits_of(na_gap); };
  if (!labelling.options().keeps_classes() || !known.contains("NA") || !is_na(known.at("NA"))) return;
  std::size_t rows = 0;
  for (std::size_t row = 0; row < grid.rows(); ++row) rows += is_na(grid.at(row, labelling.column)) ? 1 : 0;
  if (classes.empty() || 2 * rows < classes.back().count || !std::ranges::all_of(classes, is_capital_code)) return;
  labelling.doubt("The label NA is taken as a class, like the other codes in capitals. If it means missing, give {}.",
                  flag("missing", labelling.spec().name + "=NA"));
  make_class(labelling, "NA", is_na);
}

// Without --multiclass, does so only where that leaves two classes.
void merge_spellings(Labelling& labelling) {
  Grid& grid = labelling.grid;
  const std::size_t column = labelling.column;
  if (grid.parsers[column].words.empty() || labelling.classes.size() <= 2) return;
  const bool keeps_all = labelling.options().keeps_classes();
  const auto meanings = by_meaning(labelling.classes);
  Names variants;
  std::unordered_map<std::uint64_t, double> usual;
  for (const Class& one : labelling.classes) {
    const Class* meant = meanings.at(folded(one.name));
    usual[bits_of(one.cell)] = meant->cell;
    if (meant == &one) continue;
    variants.push_back(one.name);
    if (!keeps_all || meanings.size() == 2 || !may_differ(*meant, one)) continue;
    if (grid.parsers[column].declared.empty())
      labelling.doubt(
          "The labels {} differ only in form. Both are common, so each spelling counts as a class. If they are one "
          "class, spell them alike.",
          describe({*meant, one}));
    return;
  }
  if (variants.empty()) return;
  if (meanings.size() > 2 && !keeps_all) {
    labelling.say("The labels {} differ from others only in form, but count as classes of their own.",
                  listed(variants));
    return;
  }
  for (std::size_t row = 0; row < grid.rows(); ++row)
    if (const auto found = usual.find(bits_of(grid.at(row, column))); found != usual.end())
      grid.at(row, column) = found->second;
  labelling.classes = classes_of(grid, column, limits::words);
  labelling.say("Merged other spellings of the labels ({}), which leaves {}.", listed(variants),
                describe(labelling.classes));
}

}  // namespace skewbench::data
