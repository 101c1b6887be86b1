// A label of which every class is kept.
#include "core/error.hpp"
#include "core/text.hpp"
#include "data/label/label.hpp"
#include "data/label/labelling.hpp"

namespace skewbench::data {
namespace {

using namespace formats;

// The grid keeps the spelling of only two numbers. Where that is 1.0 or 01, the file has the others'.
void recall_number_spellings(Labelling& labelling) {
  const CellParser& parser = labelling.grid.parsers[labelling.column];
  const auto is_plain = [](const auto& first) { return first.second == core::format_number(first.first); };
  if (parser.padded_width == 0 && std::ranges::all_of(parser.first_numbers, is_plain)) return;
  std::map<std::size_t, Class*> by_row;
  for (Class& one : labelling.classes)
    if (is_number(one.cell)) by_row[one.first_row] = &one;
  if (by_row.empty()) return;
  const auto recall = [&](std::size_t index, const Row& row) {
    if (const auto found = by_row.find(index); found != by_row.end())
      found->second->name = row.fields[labelling.column];
  };
  read_again(labelling.loaded.dataset, labelling.loaded.origin, recall, by_row.rbegin()->first + 1);
}

// Numbered classes are whole and start at 0 or 1, or else are codes far apart. A measurement has fractions, or fills a
// long range elsewhere, or thins out to single rows.
bool seems_measured(const Labelling& labelling) {
  const Classes& classes = labelling.classes;
  std::vector<double> numbers;
  for (const Class& one : classes)
    if (is_number(one.cell)) numbers.push_back(one.cell);
  if (numbers.size() <= 10) return false;
  if (std::ranges::any_of(numbers, [](double number) { return number != std::trunc(number); })) return true;
  const auto [lowest, highest] = std::ranges::minmax(numbers);
  const bool fills_range = highest - lowest < 2 * static_cast<double>(numbers.size());
  const bool thins_out = classes[classes.size() * 3 / 4].count < 5;
  return numbers.size() > 20 && (thins_out || (fills_range && lowest != 0 && lowest != 1));
}

}  // namespace

void settle_many_classes(Labelling& labelling) {
  Classes& classes = labelling.classes;
  LabelSpec& spec = labelling.spec();
  recall_number_spellings(labelling);
  if (seems_measured(labelling))
    labelling.doubt(
        "The label's column {} has {} different numbers, and looks more like a measurement than like classes. Name "
        "another column with --target, or divide this one in two with a comparison such as --positive '>10'.",
        shown(spec.name), classes.size());
  if (labelling.grid.parsers[labelling.column].declared.empty())
    for (const Class& one : classes)
      doubt_slip(labelling.grid, classes, one, spec.name, labelling.loaded.dataset.findings);

  std::ranges::sort(classes, {}, &Class::name);
  for (Class& one : classes) {
    one.label = spec.all_classes.size();
    spec.all_classes.push_back(one.name);
  }
  labelling.loaded.origin.labels = spec.all_classes;
  labelling.label_rows();
}

void note_untrained_classes(core::Dataset& dataset, std::string_view source) {
  if (dataset.class_count() == 2) return;
  std::vector<std::size_t> trained = core::class_sizes(dataset.labels, dataset.class_count());
  for (std::size_t row = 0; row < dataset.held_out.size(); ++row) trained[dataset.labels[row]] -= dataset.held_out[row];
  const std::size_t too_few = dataset.held_out.empty() ? 1 : 0;
  Names names;
  for (std::size_t label = 0; label < trained.size(); ++label)
    if (trained[label] == too_few) names.push_back(dataset.classes[label]);
  if (names.empty()) return;
  if (too_few == 0 && names.size() + 2 > trained.size())
    throw core::Refusal("{}: --holdout leaves no row of {} to train on. Hold out fewer rows.", source, listed(names));
  note(dataset.findings, "classes", {dataset.target},
       "{} {} {}, so no method can find it where it is tested. Add rows, merge it with another class, or leave it out "
       "with {}.",
       names.size() == 1 ? "The class" : "Each of the classes", listed(names),
       too_few == 0 ? "has rows only in the holdout" : "has a single row",
       flag("missing", dataset.target + '=' + names[0]))
      .level = core::Level::warning;
}

}  // namespace skewbench::data
