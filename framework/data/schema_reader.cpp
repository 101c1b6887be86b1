#include "data/schema_reader.hpp"

#include "core/error.hpp"
#include "core/text.hpp"
#include "data/classes.hpp"

namespace skewbench::data {
namespace {

using namespace formats;

// The same for two spellings of one value, also under two decimal marks.
std::string likeness(std::string_view text, Notation notation) {
  const std::optional<double> number = formats::read_number(text, notation);
  return number ? core::format_number(*number) : folded(unguarded(text));
}

// Its first text, if that is a word such as "Total".
std::string_view word_for_totals(const auto& fields) {
  const auto first = std::ranges::find_if_not(fields, [](const auto& field) { return field.empty(); });
  return first != fields.end() && is_summary_word(*first) ? std::string_view(*first) : std::string_view();
}

Row view(const Record& record) { return {record.line, {record.fields.begin(), record.fields.end()}}; }

}  // namespace

void OddCells::add(std::size_t feature, std::size_t line, std::string_view text) {
  if (counts_[feature]++ == 0)
    firsts_[feature] = fmt::format("{}on line {}", text.empty() ? "" : shown(text) + ' ', line);
}

void OddCells::report(std::string_view what, std::string_view consequence, core::Findings& findings) const {
  constexpr std::size_t most = 8;
  std::vector<std::string> others;
  for (std::size_t k = 0, told = 0; k < counts_.size(); ++k) {
    if (counts_[k] == 0) continue;
    if (told++ < most)
      findings.push_back({"rows", fmt::format("Column {} has {} in {}, first {}; {}.", shown(schema_.features[k].name),
                                              what, core::counted(counts_[k], "row"), firsts_[k], consequence)});
    else
      others.push_back(schema_.features[k].name);
  }
  if (!others.empty()) findings.push_back({"rows", fmt::format("There is also {} in {}.", what, listed(others))});
}

SchemaReader::SchemaReader(const std::filesystem::path& path, const Schema& schema, const Options& options)
    : SchemaReader(open_like(path, schema, options), schema, options) {
  is_file_ = true;
}

SchemaReader::SchemaReader(const TableOpener& open, const Schema& schema, const Options& options)
    : schema_(schema),
      table_(open()),
      match_(match_columns(*table_, schema)),
      values_(schema.features.size()),
      gaps_(schema),
      new_levels_(schema),
      amounts_(schema),
      sums_(schema.features.size()) {
  if (!options.target.empty()) match_.target = header().column(options.target, name(), "target");
  const auto add_column = [&](const std::vector<std::string>& levels, const NumberStyle& style) {
    auto& [parser, count, alike, gap_level] = columns_.emplace_back();
    parser.style = style;
    parser.verbatim = !levels.empty();
    parser.add_missing(schema.missing, schema.notation);
    parser.add_missing(options.missing, style.notation);
    for (const std::string& level : levels) {
      parser.add_word(level);
      const auto [entry, is_new] = alike.emplace(likeness(level, schema.notation), count++);
      if (!is_new) entry->second = new_level;
    }
  };
  const std::vector<NumberStyle> styles = find_styles(open, schema, match_, table_->findings);
  for (std::size_t k = 0; k < styles.size(); ++k) add_column(schema.features[k].levels, styles[k]);
  for (std::size_t k = 0; k < schema.readings.size(); ++k) columns_[k].gap_level = schema.readings[k].gap_level;
  std::vector<std::string> classes{schema.negative, schema.positive};
  classes.insert(classes.end(), schema.rule.classes.begin(), schema.rule.classes.end());
  add_column(classes, {header().notation.grouped ? header().notation : styles[0].notation});
}

double SchemaReader::KnownColumn::read_level(std::string_view field) {
  const double cell = parser.parse(field);
  if (is_gap(cell)) return gap_level ? *gap_level : gap;
  if (code_of(cell) < levels) return static_cast<double>(code_of(cell));
  const auto found = alike.find(likeness(field, parser.style.notation));
  return found == alike.end() ? new_level : found->second;
}

double SchemaReader::read_number(std::size_t k) {
  const NumberStyle& style = columns_[k].parser.style;
  const double cell = columns_[k].parser.parse(text(k));
  if (!is_word(cell)) return cell;
  if (is_missing_number(text(k))) return gap;
  // A bound, a bracket or a number without the column's unit is new to the model, but has one reading.
  const std::optional<Amount> amount = read_amount(text(k), style.notation);
  if (!amount || !amount->unit.empty())
    throw core::Refusal("{}:{}: column {}: {} {} Correct it, or count it as missing with --missing.", name(), row_.line,
                        shown(schema_.features[k].name), shown(text(k)), style.why_not(text(k)));
  amounts_.add(k, row_.line, text(k));
  return amount->value;
}

bool SchemaReader::pull() {
  if (ahead_.empty()) return table_->next(row_);
  held_ = std::move(ahead_.front());
  ahead_.pop_front();
  row_ = view(held_);
  return true;
}

// In training such a row was left out for its label, which the rows to be scored need not have.
bool SchemaReader::holds_units() {
  if (!header().named || (match_.target && !is_missing(row_.fields[*match_.target]) &&
                          columns_.back().read_level(row_.fields[*match_.target]) >= 0))
    return false;
  std::ptrdiff_t lead = 0;  // of words over what may be an amount, as ($1000) may
  for (std::size_t k = 0; k < values_.size(); ++k) {
    const double cell = columns_[k].parser.parse(text(k));
    if (is_missing_number(text(k)) || is_gap(cell)) continue;
    if (columns_[k].levels > 0 ? columns_[k].read_level(text(k)) != new_level : is_number(cell)) return false;
    if (columns_[k].levels == 0) lead += is_any_amount(text(k)) || is_decorated_number(text(k)) ? -1 : 1;
  }
  return lead > 0;
}

bool SchemaReader::starts_totals() {
  const std::string_view word = word_for_totals(row_.fields);
  if (word.empty() || !data_words_.emplace(word).second || rows_ == 0) return false;
  if (match_.target && row_.fields[*match_.target] == word) return false;
  for (std::size_t k = 0; k < values_.size(); ++k)
    if (columns_[k].levels > 0 && !is_missing(text(k)) && columns_[k].read_level(text(k)) != new_level) return false;
  return true;
}

// Does so only if this row is the last, or all after it have other words for totals.
bool SchemaReader::skip_last_totals() {
  held_ = row_.copy();
  row_ = view(held_);
  auto words = data_words_;
  for (std::size_t i = 0;; ++i) {
    if (Row later; i == ahead_.size() && table_->next(later)) ahead_.push_back(later.copy());
    if (i == ahead_.size()) break;
    const std::string_view word = word_for_totals(ahead_[i].fields);
    if (word.empty() || !words.emplace(word).second) return false;
  }
  table_->findings.push_back({"rows", fmt::format("Skipped {} of totals, the first on line {}.",
                                                  core::counted(ahead_.size() + 1, "row"), row_.line)});
  return true;
}

bool SchemaReader::next() {
  if (!pull()) return false;
  if (is_file_ && rows_ == 0 && holds_units()) {
    table_->findings.push_back(
        {"rows", fmt::format("Line {} holds no numbers, and is skipped as a row of units.", row_.line)});
    if (!pull()) return false;
  }
  if (is_file_ && starts_totals() && skip_last_totals()) return false;
  for (std::size_t k = 0; k < values_.size(); ++k)
    values_[k] = columns_[k].levels > 0 ? columns_[k].read_level(text(k)) : read_number(k);
  if (is_file_ && sums_.are_in(values_) && skip_last_totals()) return false;
  sums_.add(values_);
  ++rows_;
  for (std::size_t k = 0; k < values_.size(); ++k) {
    if (columns_[k].levels > 0 && values_[k] == new_level) new_levels_.add(k, row_.line, text(k));
    if (!is_number(values_[k])) gaps_.add(k, row_.line, "");
  }
  return true;
}

std::optional<std::uint8_t> SchemaReader::label() {
  if (!match_.target)
    throw core::Refusal("{}: the label's column {} is not there. Add it, or name another with --target.", name(),
                        shown(schema_.target));
  const std::string_view field = row_.fields[*match_.target];
  const double level = columns_.back().read_level(field);
  if (is_gap(level)) return std::nullopt;
  if (level != new_level) return level > 0 ? 1 : 0;
  const std::optional<bool> positive =
      is_positive(schema_.rule, field, formats::read_number(field, columns_.back().parser.style.notation));
  if (positive && (schema_.against_rest || !schema_.rule.comparisons.empty())) return *positive ? 1 : 0;
  throw core::Refusal(
      "{}:{}: the label {} is neither of the model's classes, {} and {}. Correct it, or remove the row.", name(),
      row_.line, shown(field), shown(schema_.positive), shown(schema_.negative));
}

core::Findings SchemaReader::findings() const {
  core::Findings all = table_->findings;
  amounts_.report("a number written otherwise than in training", "it is taken to be in the same unit", all);
  new_levels_.report("a new category", "it counts as none of the known ones", all);
  gaps_.report("a missing value", "it is filled in as in training", all);
  return all;
}

}  // namespace skewbench::data
