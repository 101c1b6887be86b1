#include "data/apply/reader.hpp"

#include "core/error.hpp"
#include "core/text.hpp"
#include "data/apply/spellings.hpp"
#include "data/label/classes.hpp"
#include "data/marks.hpp"
#include "data/weights.hpp"

namespace skewbench::data {
namespace {

using namespace formats;

// Its first text, if that is a word such as "Total".
std::string_view word_for_totals(const auto& fields) {
  const auto first = std::ranges::find_if_not(fields, [](const auto& field) { return field.empty(); });
  return first != fields.end() && is_summary_word(*first) ? std::string_view(*first) : std::string_view();
}

// Such as -999, which training never had.
bool is_new_code(const FeatureSpec& feature, double value) {
  const auto [lowest, highest] = plausible_range(feature);
  return (value < lowest || value > highest) && is_wild_code(value);
}

}  // namespace

void OddCells::report(const TableSpec& spec, std::string code, std::string_view what, std::string_view consequence,
                      core::Findings& findings) const {
  if (counts_.empty()) return;
  const auto& [first, line, text] = first_;
  Names names{spec.features[first].name};
  for (const auto& [k, count] : counts_)
    if (k != first) names.push_back(spec.features[k].name);
  note(findings, std::move(code), names, "Column {} has {} in {}, first {}on line {}; {}.{}", shown(names[0]), what,
       core::counted(counts_.at(first), "row"), text.empty() ? "" : shown(text) + ' ', line, consequence,
       names.size() > 1 ? " Likewise " + listed(std::span(names).subspan(1)) + '.' : "");
}

SpecReader::SpecReader(const std::filesystem::path& path, const TableSpec& spec, const Options& options)
    : SpecReader(open_like(path, spec, options), spec, options) {
  is_file_ = true;
}

SpecReader::SpecReader(const TableOpener& open, const TableSpec& spec, const Options& options)
    : spec_(spec),
      open_(open),
      options_(options),
      table_(open()),
      match_(match_columns(*table_, spec)),
      values_(spec.features.size()),
      shift_(spec),
      sums_(spec.features.size()) {
  if (!options.target.empty()) match_.label = table_->header.column(options.target, table_->name, "target");
  if (!options.weights.empty()) match_.weights = table_->header.column(options.weights, table_->name, "weights");
  const MissingValues missing(options.missing, *table_);
  const auto parser_for = [&](const NumberStyle& style, const Names& own, std::optional<std::size_t> column) {
    CellParser parser;
    parser.style = style;
    parser.add_missing(spec.missing, spec.layout.notation);
    parser.add_missing(own, spec.layout.notation);
    parser.add_missing(missing.everywhere, style.notation);
    if (column) parser.add_missing(missing.own(*column), style.notation);
    return parser;
  };
  const std::vector<NumberStyle> styles = settle_styles(*table_, open, spec, match_.features);
  for (std::size_t k = 0; k < styles.size(); ++k) {
    CellParser parser = parser_for(styles[k], spec.features[k].missing, match_.features[k]);
    if (spec.features[k].categorical())
      columns_.emplace_back(
          Levels(spec.features[k].levels, spec.layout.notation, std::move(parser), spec.features[k].salt));
    else
      columns_.emplace_back(std::move(parser));
  }

  const LabelSpec& label = spec.label;
  Names classes = label.negatives.empty() ? Names{label.negative} : label.negatives;
  class_labels_.resize(classes.size(), 0);
  classes.push_back(label.positive);
  classes.insert(classes.end(), label.classes.begin(), label.classes.end());
  class_labels_.resize(classes.size(), 1);
  if (!label.all_classes.empty()) {
    classes = label.all_classes;
    class_labels_.resize(classes.size());
    std::iota(class_labels_.begin(), class_labels_.end(), 0);
  }
  classes_ = Levels(classes, spec.layout.notation, parser_for({table_->header.notation}, label.missing, match_.label));
}

double SpecReader::read_level(std::size_t k) {
  const double level = std::get<Levels>(columns_[k]).find(field(k));
  const std::optional<std::uint32_t>& gap_level = spec_.features[k].gap_level;
  return is_gap(level) && gap_level ? *gap_level : level;
}

double SpecReader::read_number(std::size_t k) {
  auto& parser = std::get<CellParser>(columns_[k]);
  double cell = parser.parse(field(k));
  if (is_word(cell)) cell = read_dressed_number(k, parser);
  if (!is_number(cell) || !is_new_code(spec_.features[k], cell)) return cell;
  codes_.add(k, row_.line, field(k).text);
  return gap;
}

double SpecReader::read_dressed_number(std::size_t k, CellParser& parser) {
  const std::string_view text = field(k).text;
  if (is_missing_number(text)) return gap;

  const std::optional<Usual>& usual = spec_.features[k].usual;
  const bool is_flag = usual && usual->is_count && usual->lowest == 0 && usual->highest == 1;
  if (is_flag && among(text, {"true", "t", "yes", "y"})) return 1;
  if (is_flag && among(text, {"false", "f", "no", "n"})) return 0;

  // The first currency among numbers that had no unit is taken for theirs.
  const Notation grouped{parser.style.notation.decimal, true};
  if (const auto money = read_amount(text, grouped); money && parser.style.unit.empty() && is_currency(money->unit))
    parser.style = {grouped, true, money->unit};
  // A bound, a bracket or a number without the column's unit is new to the model, but has one reading.
  const bool doubtful = read_amount(text, {grouped.decimal == '.' ? ',' : '.', true}).has_value();
  const std::optional<Amount> amount = read_amount(text, doubtful ? parser.style.notation : grouped);
  if (!amount || (!amount->unit.empty() && amount->unit != parser.style.unit)) {
    const bool may_be_missing = text.size() <= 40 && text.find_first_of(digits) == npos;
    throw core::Refusal(
        "{}:{}: column {}: {} {} Write it as in training{}.", table_->name, row_.line, shown(spec_.features[k].name),
        shown(text), parser.style.why_not(text),
        may_be_missing ? ", or count it as missing with " + flag("missing", core::printable(text)) : "");
  }
  amounts_.add(k, row_.line, text);
  return parser.is_missing_code(amount->value) ? gap : amount->value;
}

bool SpecReader::pull() {
  if (ahead_.empty()) return table_->next(row_);
  held_ = std::move(ahead_.front());
  ahead_.pop_front();
  row_ = held_.view();
  return true;
}

// In training such a row was left out for its label, which the rows to be scored need not have.
bool SpecReader::holds_units() {
  if (!table_->header.named) return false;
  if (match_.label && !is_missing(row_.fields[*match_.label]) && classes_.find(row_[*match_.label]) >= 0) return false;
  std::size_t words = 0;
  std::size_t amounts = 0;  // or what may be one, as ($1000) may
  for (std::size_t k = 0; k < columns_.size(); ++k) {
    const std::string_view text = field(k).text;
    if (is_missing_number(text)) continue;
    if (auto* levels = std::get_if<Levels>(&columns_[k])) {
      if (levels->find(field(k)) >= 0) return false;
      continue;
    }
    const double cell = std::get<CellParser>(columns_[k]).parse(field(k));
    if (is_number(cell)) return false;
    if (is_word(cell)) ++(is_any_amount(text) || is_decorated_number(text) ? amounts : words);
  }
  return words > amounts;
}

bool SpecReader::starts_totals() {
  const std::string_view word = word_for_totals(row_.fields);
  if (word.empty() || !data_words_.emplace(word).second || rows_ == 0) return false;
  if (match_.label && row_.fields[*match_.label] == word) return false;
  for (std::size_t k = 0; k < columns_.size(); ++k)
    if (spec_.features[k].categorical() && !is_missing(field(k).text) && read_level(k) != new_level) return false;
  return true;
}

// Does so only if this row is the last, or all after it have other words for totals.
bool SpecReader::skip_last_totals() {
  held_ = row_.copy();
  row_ = held_.view();
  auto words = data_words_;
  for (std::size_t i = 0;; ++i) {
    if (Row later; i == ahead_.size() && table_->next(later)) ahead_.push_back(later.copy());
    if (i == ahead_.size()) break;
    const std::string_view word = word_for_totals(ahead_[i].fields);
    if (word.empty() || !words.emplace(word).second) return false;
  }
  note_totals(table_->findings, ahead_.size() + 1, row_.line);
  return true;
}

bool SpecReader::next() {
  if (read_row()) return true;
  if (stops) stop_at_doubts(findings(), table_->name);
  return false;
}

void SpecReader::settle_doubts() const {
  if (core::texts(findings(), core::Level::doubt).empty()) return;
  SpecReader whole(open_, spec_, options_);
  whole.is_file_ = is_file_;
  while (whole.next()) {
  }
}

bool SpecReader::read_row() {
  if (!pull()) return false;
  if (is_file_ && rows_ == 0 && holds_units()) {
    note(table_->findings, "layout", {}, "Line {} holds no numbers, and is skipped as a row of units.", row_.line);
    const Passed above = row_.passed;
    if (!pull()) return false;
    row_.passed = {above.lines + 1 + row_.passed.lines, above.empty_rows + row_.passed.empty_rows};
  }
  if (is_file_ && starts_totals() && skip_last_totals()) return false;
  for (std::size_t k = 0; k < values_.size(); ++k)
    values_[k] = spec_.features[k].categorical() ? read_level(k) : read_number(k);
  if (is_file_ && sums_.are_in(values_) && skip_last_totals()) return false;
  sums_.add(values_);
  shift_.add(values_);
  ++rows_;
  for (std::size_t k = 0; k < values_.size(); ++k) {
    if (values_[k] == new_level && spec_.features[k].categorical()) new_levels_.add(k, row_.line, field(k).text);
    if (!is_number(values_[k])) gaps_.add(k, row_.line, "");
  }
  return true;
}

core::Findings SpecReader::findings() const {
  core::Findings all = table_->findings;
  core::append(all, shift_.doubts());
  allow_doubts(all, options_);
  codes_.report(spec_, "codes", "a code far from its values in training", "it counts as missing", all);
  amounts_.report(spec_, "amounts", "a number written otherwise than in training", "it is taken to be in the same unit",
                  all);
  new_levels_.report(spec_, "unknown", "a new category", "it counts as none of the known ones", all);
  gaps_.report(spec_, "blank", "a missing value", "it is treated as in training", all);
  if (unlabelled_ > 0) note_unlabelled(all, spec_.label, unlabelled_, first_unlabelled_);
  if (weightless_ > 0)
    note_weightless(all, table_->header.columns[match_.weights.value()].name, weightless_, first_weightless_);
  return all;
}

}  // namespace skewbench::data
