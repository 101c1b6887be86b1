#include "data/schema.hpp"

#include "core/error.hpp"
#include "core/text.hpp"
#include "formats/names.hpp"

namespace skewbench::data {
namespace {

using namespace formats;
using Names = std::vector<std::string>;

Places by_name(const Schema& schema, const Names& names) {
  Names wanted(schema.features.size());
  std::ranges::transform(schema.features, wanted.begin(), &core::Column::name);
  return match_names(wanted, names);
}

std::size_t count_found(const Places& places) {
  return std::ranges::count_if(places, [](const auto& place) { return place.has_value(); });
}

// The training file's columns, those without the label, or the features alone. Empty for any other width.
Places by_position(const Schema& schema, std::size_t width) {
  Places places;
  for (const std::uint64_t position : schema.positions) {
    if (width == schema.width)
      places.emplace_back(position);
    else if (width + 1 == schema.width)
      places.emplace_back(position - (position > schema.target_position ? 1 : 0));
    else if (width == schema.features.size())
      places.emplace_back(places.size());
  }
  return places;
}

Places match_sparse(TableSource& table, const Schema& schema) {
  const Names names = table.header.names();
  Schema indexed = schema;
  const std::size_t first = table.header.find("x0") ? 0 : 1;
  for (std::size_t k = 0; !schema.sparse && k < indexed.features.size(); ++k)
    indexed.features[k].name = fmt::format("x{}", first + k);
  Places places = by_name(indexed, names);

  const std::size_t unused =
      std::ranges::count(table.header.columns, ColumnType::number, &Attribute::type) - count_found(places);
  if (unused > 0 && !schema.sparse)
    throw core::Refusal("{}: the indices go up to {}, but the model has {}. Give a file with the model's features.",
                        table.name, names.back().substr(1), core::counted(places.size(), "feature"));
  if (unused > 0)
    table.findings.push_back(
        {"columns", fmt::format("Ignored {} that the model does not use.", core::counted(unused, "feature"))});
  return places;
}

[[noreturn]] void refuse_lacking(const TableSource& table, const Schema& schema, const Places& places) {
  Names lacking;
  for (std::size_t k = 0; k < places.size(); ++k)
    if (!places[k]) lacking.push_back(schema.features[k].name);
  throw core::Refusal("{}: the model needs the column{} {}, but the file has {}. Add or rename {}.", table.name,
                      lacking.size() == 1 ? "" : "s", listed(lacking), listed(table.header.names()),
                      lacking.size() == 1 ? "it" : "them");
}

}  // namespace

Schema schema_of(const core::Dataset& dataset, const Origin& origin) {
  const bool plain =
      std::ranges::none_of(origin.readings, [](const Reading& one) { return one.style.amounts || one.gap_level; });
  return {.features = dataset.columns,
          .target = dataset.target,
          .positive = dataset.positive,
          .negative = dataset.negative,
          .against_rest = origin.against_rest,
          .named = origin.header.named,
          .sparse = origin.header.open_ended,
          .width = origin.header.columns.size(),
          .target_position = origin.target,
          .positions = {origin.features.begin(), origin.features.end()},
          .separator = origin.header.separator,
          .notation = origin.header.notation,
          .encoding = origin.options.encoding,
          .missing = origin.options.missing,
          .readings = plain ? std::vector<Reading>() : origin.readings,
          .rule = origin.rule};
}

TableOpener open_like(const std::filesystem::path& path, const Schema& schema, ReadOptions options) {
  Precedent precedent{.names = {},
                      .words = {},
                      .widths = {schema.width, schema.width - 1, schema.features.size()},
                      .separator = schema.separator,
                      .named = schema.named,
                      .sparse = schema.sparse && schema.features.size() > 1};
  for (const core::Column& feature : schema.features) {
    precedent.names.insert(name_key(feature.name));
    precedent.words.insert(feature.levels.begin(), feature.levels.end());
  }
  if (options.encoding.empty()) options.encoding = schema.encoding;
  return open_table(path, options, precedent);
}

Match match_columns(TableSource& table, const Schema& schema) {
  Match match;
  const Header& header = table.header;
  const std::size_t width = header.columns.size();
  const bool has_names = schema.named && !schema.sparse;
  if (header.named) match.features = by_name(schema, header.names());

  if (header.open_ended) {
    match.features = match_sparse(table, schema);
    match.target = 0;
  } else if (count_found(match.features) == schema.features.size()) {
    match.target = header.find(schema.target);
  } else if (header.named && (has_names || (schema.sparse && count_found(match.features) > 0))) {
    refuse_lacking(table, schema, match.features);
  } else {
    match.features = by_position(schema, width);
    if (match.features.empty())
      throw core::Refusal("{}: the columns are matched by position, but there are {}, and training had {}. Give {}.",
                          table.name, width, schema.width,
                          has_names ? "the file a header row" : "the same columns, with or without the label");
    if (width == schema.width) match.target = schema.target_position;
    if (has_names || header.named)
      table.findings.push_back(
          {"columns", fmt::format("The columns are matched by position, since {} has no names for them.",
                                  has_names ? "the file" : "the model")});
    else if (width != schema.width)
      table.findings.push_back(
          {"columns", fmt::format("The {} columns are matched by position, and none is taken as the label.", width)});
  }
  return match;
}

std::vector<NumberStyle> find_styles(const TableOpener& open, const Schema& schema, const Match& match,
                                     core::Findings& findings) {
  const auto table = open();
  const Header& header = table->header;
  std::vector<NumberStyle> styles(schema.features.size(), {schema.notation});
  for (std::size_t k = 0; k < schema.readings.size(); ++k)
    if (schema.readings[k].style.amounts) styles[k] = schema.readings[k].style;
  if (header.notation.grouped || header.separator == 0) {  // --decimal or the format has settled it
    for (NumberStyle& style : styles)
      style.notation = {header.notation.decimal, header.notation.grouped || style.amounts};
    return styles;
  }

  std::vector<bool> kept(styles.size());
  std::vector<bool> changed(styles.size());
  std::map<std::size_t, MarkEvidence> money;
  for (std::size_t k = 0; k < styles.size(); ++k)
    if (styles[k].amounts && is_currency(styles[k].unit)) money[k] = {};
  Row row;
  for (std::size_t rows = 0; rows < 2000 && rows * styles.size() < 200'000 && table->next(row); ++rows) {
    for (std::size_t k = 0; k < styles.size(); ++k) {
      const char mark = schema.features[k].categorical() ? '\0' : mark_shown(row.fields[*match.features[k]]);
      if (mark != 0) (mark == styles[k].notation.decimal ? kept : changed)[k] = true;
    }
    for (auto& [k, evidence] : money) evidence.add(row.fields[*match.features[k]]);
  }
  for (const auto& [k, evidence] : money) {
    if (kept[k] || changed[k]) continue;
    const std::string place = fmt::format("{}: column {}", table->name, shown(schema.features[k].name));
    if (const char mark = evidence.mark_of_money(place))
      (mark == styles[k].notation.decimal ? kept : changed)[k] = true;
    else if (!evidence.doubtful().empty() && header.separator != schema.separator)
      throw core::Refusal(
          "{}: {} may have a decimal mark or a thousands separator. Give --decimal point or --decimal comma.", place,
          shown(evidence.doubtful()));
  }
  // A column that shows neither mark follows the others.
  const bool now_plain_csv = schema.notation.decimal == ',' && header.separator == ',' && schema.separator != ',';
  bool all_changed = now_plain_csv || std::ranges::count(changed, true) > 0;
  for (std::size_t k = 0; k < styles.size(); ++k)
    if (kept[k] && styles[k].notation.decimal == schema.notation.decimal) all_changed = false;
  Names unlike;
  for (std::size_t k = 0; k < styles.size(); ++k) {
    Notation& notation = styles[k].notation;
    if (kept[k] || !(changed[k] || (all_changed && notation.decimal == schema.notation.decimal))) continue;
    notation = {notation.decimal == '.' ? ',' : '.', styles[k].amounts && changed[k]};
    if (!schema.features[k].categorical()) unlike.push_back(schema.features[k].name);
  }
  if (!unlike.empty())
    findings.push_back({"columns", fmt::format("The decimal mark in {} is not the one in training.", listed(unlike))});
  return styles;
}

}  // namespace skewbench::data
