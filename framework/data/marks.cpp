#include "data/marks.hpp"

#include "core/error.hpp"

namespace skewbench::data {
namespace {

using namespace formats;

// By --decimal, or by a format such as ARFF.
bool is_settled(const Header& header) { return header.notation.grouped || (header.separator == 0 && !header.typed); }

// Shows `visit` the line, column and field of each cell in the first rows.
void sample_fields(const TableOpener& open, const auto& visit) {
  constexpr std::size_t most_rows = 2000;
  constexpr std::size_t most_cells = 200'000;
  const auto table = open();
  Row row;
  for (std::size_t rows = 0; rows < most_rows && rows * row.fields.size() < most_cells && table->next(row); ++rows)
    for (std::size_t j = 0; j < row.fields.size(); ++j) visit(row.line, j, row[j]);
}

[[noreturn]] void refuse_doubtful(std::string_view place, std::string_view text) {
  throw core::Refusal(
      "{}: {} may have a decimal mark or a thousands separator, and no other number settles it. Name the file's "
      "decimal mark with --decimal point or --decimal comma.",
      place, shown(text));
}

// For the columns of a later table that show no mark. `marks` has what each feature shows, or 0.
char later_table_mark(const Header& header, const TableSpec& spec, std::span<const NumberStyle> trained,
                      std::span<const char> marks) {
  const char usual = spec.layout.notation.decimal;
  const bool now_plain_csv = header.separator == ',' && spec.layout.separator != ',';
  char mark = now_plain_csv ? '.' : usual;
  for (std::size_t k = 0; k < marks.size(); ++k) {
    if (marks[k] == 0 || trained[k].notation.decimal != usual) continue;
    if (marks[k] == usual) return usual;
    mark = marks[k];
  }
  return mark;
}

}  // namespace

void MarkEvidence::add(std::string_view text, std::size_t count) {
  const std::optional<Amount> point = read_amount(text, {'.', true});
  const std::optional<Amount> comma = text.find_first_of(".,") == npos ? point : read_amount(text, {',', true});
  if (const std::optional<Amount>& either = point ? point : comma; either && !either->unit.empty())
    money_ = money_ || is_currency(either->unit);
  if (point.has_value() != comma.has_value())
    add_shown(point ? '.' : ',', count);
  else if (point && comma && point->value != comma->value)
    doubtful_.try_emplace(text[text.find_first_of(".,", text.find_first_of(digits))], text);
  else
    whole_ = whole_ || point;
}

char MarkEvidence::mark(std::string_view place) const {
  if (points_ + commas_ > 0) return commas_ > points_ ? ',' : '.';
  if (!money_ || doubtful_.empty()) return 0;
  if (doubtful_.size() > 1)
    throw core::Refusal("{}: {} and {} are written in two ways. Write all of them alike.", place,
                        shown(doubtful_.at(',')), shown(doubtful_.at('.')));
  if (!whole_) return 0;
  return doubtful_.contains('.') ? ',' : '.';
}

void settle_notation(TableSource& table, const TableOpener& open) {
  Header& header = table.header;
  if (is_settled(header)) return;
  MarkEvidence evidence;
  std::map<std::size_t, Record> doubts;  // the first of each column
  std::vector<bool> may_group(header.columns.size(), header.separator == ';');
  sample_fields(open, [&](std::size_t line, std::size_t j, Field field) {
    const std::string_view text = field.text;
    // 1.204 is in doubt only between semicolons, which go with a decimal comma, or beside whole numbers such as 980.
    if (text.size() <= 3 && read_count(text).value_or(0) > 0) may_group[j] = true;
    if (text.find_first_of(".,") == npos || !std::isnan(field.stored)) return;
    const bool point = read_number(text, {'.', true}).has_value();
    const bool comma = read_number(text, {',', true}).has_value();
    if (point != comma) evidence.add_shown(point ? '.' : ',', 1);
    if (!point || !comma) return;
    if (!doubts.contains(j)) doubts[j] = {line, {std::string(text)}};
    if (text.find(',') != npos && !header.typed) may_group[j] = true;
  });
  for (const auto& [j, doubt] : doubts)
    if (evidence.mark() == 0 && may_group[j])
      refuse_doubtful(fmt::format("{}:{}", table.name, doubt.line), doubt.fields[0]);
  if (evidence.mark() != ',') return;
  header.notation.decimal = ',';
  if (header.separator == ',')
    note(table.findings, "decimal", {},
         "Commas in quoted numbers are read as decimal marks. If they are not, give --decimal point.");
}

Notation column_notation(const Header& header, const MarkEvidence& evidence, bool confirmed, std::string_view place) {
  if (header.notation.grouped) return header.notation;
  if (const char own = evidence.mark(place)) return {own, true};
  const std::string doubtful = evidence.doubtful();
  if (!doubtful.empty() && !confirmed && header.separator == ';') refuse_doubtful(place, doubtful);
  return {header.notation.decimal, evidence.is_money() || doubtful.empty()};
}

std::vector<NumberStyle> settle_styles(TableSource& table, const TableOpener& open, const TableSpec& spec,
                                       const Places& places) {
  Header& header = table.header;
  std::vector<NumberStyle> styles;
  styles.reserve(spec.features.size());
  for (const FeatureSpec& feature : spec.features)
    styles.push_back(feature.style.amounts ? feature.style : NumberStyle{spec.layout.notation});
  if (is_settled(header)) {
    for (NumberStyle& style : styles)
      style.notation = {header.notation.decimal, header.notation.grouped || style.amounts};
    return styles;
  }

  std::vector<MarkEvidence> evidence(header.columns.size());
  sample_fields(open, [&](std::size_t /*line*/, std::size_t j, Field field) {
    if (std::isnan(field.stored)) evidence[j].add(field.text);
  });
  std::vector<char> marks(styles.size());
  for (std::size_t k = 0; k < styles.size(); ++k) {
    if (spec.features[k].categorical()) continue;
    const MarkEvidence& column = evidence[places[k].value()];
    const bool money = column.is_money();
    const std::string place = fmt::format("{}: column {}", table.name, shown(spec.features[k].name));
    marks[k] = column.mark(place);
    const bool another_writer = header.separator != spec.layout.separator;
    if (marks[k] == 0 && money && another_writer && !column.doubtful().empty())
      refuse_doubtful(place, column.doubtful());
  }

  header.notation.decimal = later_table_mark(header, spec, styles, marks);
  Names changed;
  for (std::size_t k = 0; k < styles.size(); ++k) {
    Notation& notation = styles[k].notation;
    const char without_evidence =
        notation.decimal == spec.layout.notation.decimal ? header.notation.decimal : notation.decimal;
    const char mark = marks[k] != 0 ? marks[k] : without_evidence;
    if (mark == notation.decimal) continue;
    notation = {mark, styles[k].amounts && marks[k] != 0};
    if (!spec.features[k].categorical()) changed.push_back(spec.features[k].name);
  }
  if (!changed.empty())
    note(table.findings, "decimal", changed, "The decimal mark in {} is not the one in training.", listed(changed));
  return styles;
}

}  // namespace skewbench::data
