#include "data/apply/matching.hpp"

#include "core/error.hpp"
#include "core/text.hpp"
#include "data/findings.hpp"

namespace skewbench::data {
namespace {

using namespace formats;

Names feature_names(const TableSpec& spec) {
  Names names(spec.features.size());
  std::ranges::transform(spec.features, names.begin(), &FeatureSpec::name);
  return names;
}

std::size_t count_found(const Places& places) {
  return places.size() - std::ranges::count(places, Places::value_type());
}

Match match_by_index(TableSource& table, const TableSpec& spec) {
  const Names names = table.header.names();
  Names wanted = feature_names(spec);
  const bool from_zero = table.header.find("x0").has_value();
  const bool was_from_zero = spec.layout.from_zero || (spec.layout.sparse && wanted.front() == "x0");
  if (!spec.layout.sparse) {
    for (std::size_t k = 0; k < wanted.size(); ++k) wanted[k] = fmt::format("x{}", from_zero ? k : k + 1);
  } else if (from_zero && !was_from_zero) {
    for (std::string& name : wanted)
      if (const auto index = read_count(name.substr(1))) name = fmt::format("x{}", *index - 1);
    note(table.findings, "matching", {}, "The indices start at 0, and in training at 1, so each is read as the next.");
  }
  const Places places = match_names(wanted, names);

  const std::size_t unused =
      std::ranges::count(table.header.columns, ColumnType::number, &Attribute::type) - count_found(places);
  if (unused > 0 && !spec.layout.sparse)
    throw core::Refusal("{}: the indices go up to {}, but training had {}. Give a file with the same features.",
                        table.name, names.back().substr(1), core::counted(places.size(), "feature"));
  const auto index_of = [](const std::string& name) { return read_count(name.substr(1)).value_or(0); };
  if (unused > 0 && table.header.first_index > index_of(wanted.front()) &&
      index_of(names.back()) == index_of(wanted.back()) + 1)
    note(table.findings, "shift", {},
         "The indices seem to be one too high: they run from {} to {}, and in training from {} to {}. If so, lower "
         "each by one.",
         table.header.first_index, index_of(names.back()), index_of(wanted.front()), index_of(wanted.back()))
        .level = core::Level::doubt;
  else if (unused > 0)
    note(table.findings, "matching", {}, "Ignored {} that the model does not use.", core::counted(unused, "feature"));
  return {places, 0};
}

// The table has the training file's columns, those without the label, or the features alone.
Match match_by_position(TableSource& table, const TableSpec& spec) {
  const std::size_t width = table.header.columns.size();
  const bool had_names = spec.layout.named && !spec.layout.sparse;
  const bool whole = width == spec.layout.width;
  const bool without_label = width + 1 == spec.layout.width;
  if (!whole && !without_label && width != spec.features.size())
    throw core::Refusal("{}: the columns are matched by position, but there are {}, and training had {}. Give {}.",
                        table.name, width, spec.layout.width,
                        had_names ? "the file a header row" : "the same columns, with or without the label");
  Match match{{}, std::nullopt, true};
  if (whole) match.label = spec.label.position;
  if (whole && !spec.weights.name.empty()) match.weights = spec.weights.position;
  for (const FeatureSpec& feature : spec.features) {
    const bool moves_up = without_label && feature.position > spec.label.position;
    const std::size_t position = moves_up ? feature.position - 1 : feature.position;
    match.features.emplace_back(whole || without_label ? position : match.features.size());
  }
  if (had_names || table.header.named)
    note(table.findings, "matching", {}, "The columns are matched by position, since {} has no names for them.",
         had_names ? "the file" : "the training file");
  else if (!whole)
    note(table.findings, "matching", {}, "The {} columns are matched by position, and none is taken as the label.",
         width);
  return match;
}

}  // namespace

TableOpener open_like(const std::filesystem::path& path, const TableSpec& spec, ReadOptions options) {
  const Layout& layout = spec.layout;
  Precedent precedent{.names = {},
                      .words = {},
                      .widths = {layout.width, layout.width - 1, spec.features.size()},
                      .separator = layout.separator,
                      .named = layout.named,
                      .sparse = layout.sparse && spec.features.size() > 1};
  for (const FeatureSpec& feature : spec.features) {
    precedent.names.insert(name_key(feature.name));
    precedent.words.insert(feature.levels.begin(), feature.levels.end());
  }
  if (options.encoding.empty()) options.encoding = layout.encoding;
  return open_table(path, options, precedent);
}

Match match_columns(TableSource& table, const TableSpec& spec) {
  const Header& header = table.header;
  if (header.open_ended) return match_by_index(table, spec);
  if (!header.named) return match_by_position(table, spec);

  const Places places = match_names(feature_names(spec), header.names());
  Names lacking;
  for (std::size_t k = 0; k < places.size(); ++k)
    if (!places[k]) lacking.push_back(spec.features[k].name);
  if (lacking.empty())
    return {places, header.find(spec.label.name), false,
            spec.weights.name.empty() ? std::nullopt : header.find(spec.weights.name)};
  const bool names_count = spec.layout.sparse ? lacking.size() < places.size() : spec.layout.named;
  if (!names_count) return match_by_position(table, spec);
  throw core::Refusal("{}: the file lacks {}, which training had. It has {}. Add or rename {}.", table.name,
                      listed(lacking), listed(header.names()), lacking.size() == 1 ? "that column" : "those columns");
}

}  // namespace skewbench::data
