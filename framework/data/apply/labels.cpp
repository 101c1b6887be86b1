// The label and the weight of a later table's row.
#include "core/error.hpp"
#include "data/apply/reader.hpp"
#include "data/label/classes.hpp"
#include "data/weights.hpp"

namespace skewbench::data {

using namespace formats;

std::optional<std::uint8_t> SpecReader::label() {
  const double weight = read_weight();
  const bool valid = is_number(weight) && weight >= 0;
  const bool is_specs = match_.weights && (options_.weights.empty() || options_.weights == spec_.weights.name);
  weight_ = valid ? weight * (is_specs ? spec_.weights.factor : 1) : 1;
  if (weight == 0) {
    if (weightless_++ == 0) first_weightless_ = row_.line;
    return std::nullopt;
  }
  const std::optional<std::uint8_t> found = has_labels() ? read_label() : std::nullopt;
  if (!found && has_labels() && unlabelled_++ == 0) first_unlabelled_ = row_.line;
  if (found && match_.weights && !valid)
    refuse_weight(
        fmt::format("{}:{}: column {}", table_->name, row_.line, shown(table_->header.columns[*match_.weights].name)),
        row_.fields[*match_.weights], {table_->header.notation});
  return found;
}

std::optional<std::uint8_t> SpecReader::next_label() {
  if (!match_.label)
    throw core::Refusal("{}: the label's column {} is not there. Add it, or name another with --target.", table_->name,
                        shown(spec_.label.name));
  while (next())
    if (const std::optional<std::uint8_t> found = label()) return found;
  return std::nullopt;
}

double SpecReader::read_weight() const {
  if (!match_.weights) return 1;
  const NumberStyle& trained = spec_.weights.style;
  const double weight = trained.amounts ? trained.read(row_[*match_.weights]) : gap;
  return is_number(weight) ? weight : number_or_nan(row_[*match_.weights], table_->header.notation);
}

std::optional<std::uint8_t> SpecReader::read_label() {
  const LabelSpec& label = spec_.label;
  const Field text = row_[match_.label.value()];
  const double level = classes_.find(text);
  if (level >= 0) return class_labels_[static_cast<std::size_t>(level)];
  if (is_gap(level)) return std::nullopt;
  if (!label.all_classes.empty()) return add_class(text.text);

  const std::optional<bool> compared =
      is_positive(label, text.text, formats::read_number(text, table_->header.notation));
  if (compared == true || label.rest == Rest::positive) return 1;
  if (label.rest == Rest::unlabelled) return std::nullopt;
  if (compared && (label.rest == Rest::negative || !label.comparisons.empty())) return 0;
  throw core::Refusal(
      "{}:{}: the label {} is neither of the classes in training, {} and {}. Correct it, or remove the row.",
      table_->name, row_.line, shown(text.text), shown(label.positive), shown(label.negative));
}

std::uint8_t SpecReader::add_class(std::string_view text) {
  const Names& known = spec_.label.all_classes;
  if (new_classes) {
    const std::size_t place = std::ranges::find(*new_classes, folded(text), folded) - new_classes->begin();
    if (place == new_classes->size()) new_classes->emplace_back(text);
    if (known.size() + place < core::most_classes) return known.size() + place;
  }
  throw core::Refusal(
      "{}:{}: the label {} is none of the classes in training, {}. Correct it, or leave such rows out with {}.",
      table_->name, row_.line, shown(text), listed(known),
      flag("missing", table_->header.columns[match_.label.value()].name + '=' + std::string(text)));
}

}  // namespace skewbench::data
