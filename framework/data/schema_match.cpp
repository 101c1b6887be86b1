#include "data/schema_match.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "core/error.hpp"
#include "core/text.hpp"
#include "data/layout.hpp"
#include "data/spelling.hpp"

namespace skewbench::data {
namespace {

using Names = std::vector<std::string>;
using Places = std::vector<std::optional<std::size_t>>;

// By exact name, and then in any letter case. No column serves two features.
Places by_name(const Schema& schema, const Names& names) {
  Places places(schema.features.size());
  std::vector<bool> taken(names.size());
  for (const bool exact : {true, false}) {
    const auto key = [&](const std::string& name) { return exact ? name : core::lower(composed(name)); };
    std::unordered_map<std::string, std::size_t> free;
    for (std::size_t j = 0; j < names.size(); ++j)
      if (!taken[j]) free.emplace(key(names[j]), j);
    for (std::size_t k = 0; k < places.size(); ++k) {
      if (places[k]) continue;
      if (const auto found = free.extract(key(schema.features[k].name))) {
        places[k] = found.mapped();
        taken[found.mapped()] = true;
      }
    }
  }
  return places;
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

bool holds_data(const Schema& schema, const Names& fields, const Places& places) {
  std::size_t values = 0;
  std::size_t words = 0;
  for (std::size_t k = 0; k < places.size(); ++k) {
    const core::Column& feature = schema.features[k];
    const std::string& field = fields.at(*places[k]);
    if (feature.categorical() ? std::ranges::count(feature.levels, field) > 0 : is_any_number(field))
      ++values;
    else if (!feature.categorical() && !is_missing_number(field))
      ++words;
  }
  return !places.empty() && values >= words && (values > 0 || !schema.named);
}

// The start of the file under each separator that splits it, the likeliest first.
std::vector<Sample> take_samples(const TextFile& file, const Schema& schema, Options options) {
  if (!options.separator.empty()) return {take_sample(file, options)};
  std::string separators = ",;\t| ";
  std::erase(separators, schema.separator);
  if (schema.separator != 0) separators.insert(0, 1, schema.separator);
  std::vector<Sample> samples;
  for (const char separator : separators) {
    options.separator = std::string(1, separator);
    try {
      samples.push_back(take_sample(file, options));
    } catch (const core::Refusal&) {
      continue;  // a quote that is stray under this separator may be sound under another
    }
  }
  return samples;
}

struct Heading {
  const Sample* sample = nullptr;
  std::size_t row = 0;
  std::size_t names = 0;  // how many of the features it has
};

// The row near the top that names most of the features.
Heading find_heading(const Schema& schema, const std::vector<Sample>& samples) {
  std::unordered_set<std::string> wanted;
  for (const core::Column& feature : schema.features) wanted.insert(core::lower(feature.name));
  const auto is_wanted = [&](const std::string& field) { return wanted.contains(core::lower(composed(field))); };
  Heading best;
  for (const Sample& sample : samples) {
    for (std::size_t i = 0; i < std::min<std::size_t>(sample.rows.size(), 100); ++i) {
      const Names& fields = sample.rows[i].fields;
      if (std::ranges::none_of(fields, is_wanted)) continue;
      if (const std::size_t names = count_found(by_name(schema, fields)); names > best.names)
        best = {&sample, i, names};
    }
  }
  return best;
}

Layout layout_under(const Heading& heading, const Schema& schema) {
  const Sample& sample = *heading.sample;
  // With a few rows to go by, R's row names and a row of units can be told as they were in training.
  if (sample.rows.size() > heading.row + 4) {
    Layout usual = find_layout(sample, "yes");
    if (usual.first_row > heading.row && count_found(by_name(schema, usual.names)) >= heading.names) return usual;
  }
  Layout layout{sample.rows[heading.row].fields, true, heading.row + 1, {}};
  while (layout.names.back().empty()) layout.names.pop_back();
  if (layout.names[0].starts_with('#')) layout.names[0] = strip(layout.names[0].substr(1));
  if (heading.row > 0)
    layout.notices.push_back(
        fmt::format("The table starts on line {}; the text above it is skipped.", sample.rows[heading.row].line));
  return layout;
}

// Null unless the first row is a row of data with a width that the schema knows.
std::unique_ptr<RecordReader> open_headerless(const TextFile& file, const Schema& schema, const Sample& sample) {
  if (sample.rows.empty() || count_found(by_name(schema, sample.rows[0].comment)) > 0) return nullptr;
  Names fields = sample.rows[0].fields;
  while (by_position(schema, fields.size()).empty() && fields.back().empty()) fields.pop_back();
  if (!holds_data(schema, fields, by_position(schema, fields.size()))) return nullptr;
  return open_delimited(file, sample, {Names(fields.size()), false, 0, {}});
}

// Null where the schema gives no clue.
std::unique_ptr<RecordReader> open_by_schema(const TextFile& file, const Schema& schema, const Options& options) {
  const std::vector<Sample> samples = take_samples(file, schema, options);
  const Heading heading = options.header == "no" ? Heading() : find_heading(schema, samples);
  if (heading.names < schema.features.size() && options.header != "yes")
    for (const Sample& sample : samples)
      if (auto reader = open_headerless(file, schema, sample)) return reader;
  return heading.names > 0 ? open_delimited(file, *heading.sample, layout_under(heading, schema)) : nullptr;
}

std::unique_ptr<RecordReader> open_file(const TextFile& file, const Schema& schema, Options options) {
  if (is_arff(file) || (options.separator.empty() && is_libsvm(file))) return open_records(file, options);
  if (auto reader = open_by_schema(file, schema, options)) {
    make_names_unique(*reader);
    return reader;
  }
  // A LIBSVM row of zeros is a label alone, which looks like no format.
  if (schema.sparse && take_sample(file, options).width == 1) return open_libsvm(file);
  options.decimal = "point";  // forestalls a guess; the caller settles the mark
  return open_records(file, options);
}

Places match_sparse(const TextFile& file, const Schema& schema, RecordReader& reader) {
  const Names names = reader.header.names();
  Schema indexed = schema;
  const std::size_t first = reader.header.find("x0") ? 0 : 1;
  for (std::size_t k = 0; !schema.sparse && k < indexed.features.size(); ++k)
    indexed.features[k].name = fmt::format("x{}", first + k);
  Places places = by_name(indexed, names);

  const std::size_t unused =
      std::ranges::count(reader.header.columns, Kind::number, &Attribute::kind) - count_found(places);
  if (unused > 0 && !schema.sparse)
    throw core::Refusal("{}: the indices go up to {}, but the model has {}. Give a file with the model's features.",
                        file.name(), names.back().substr(1), core::counted(places.size(), "feature"));
  if (unused > 0)
    reader.notices.push_back(fmt::format("Ignored {} that the model does not use.", core::counted(unused, "feature")));
  return places;
}

[[noreturn]] void refuse_lacking(const TextFile& file, const Schema& schema, const Header& header,
                                 const Places& places) {
  Names lacking;
  for (std::size_t k = 0; k < places.size(); ++k)
    if (!places[k]) lacking.push_back(schema.features[k].name);
  throw core::Refusal("{}: the model needs the column{} {}, but the file has {}. Add or rename {}.", file.name(),
                      lacking.size() == 1 ? "" : "s", listed(lacking), listed(header.names()),
                      lacking.size() == 1 ? "it" : "them");
}

// The schema's mark holds unless the file's first rows can only be read with the other.
Notation settle_notation(const TextFile& file, const Schema& schema, Options options, const Match& match) {
  const char separator = match.reader->header.separator;
  if (!options.decimal.empty()) return {options.decimal == "comma" ? ',' : '.', true};
  if (separator == 0) return {};
  const char own = schema.notation.decimal;
  const char other = own == '.' ? ',' : '.';
  options.separator = std::string(1, separator);
  std::size_t for_own = 0;
  std::size_t for_other = 0;
  for (const SampleRow& row : take_sample(file, options).rows) {
    for (std::size_t k = 0; k < match.features.size(); ++k) {
      if (schema.features[k].categorical() || *match.features[k] >= row.fields.size()) continue;
      const std::string& field = row.fields[*match.features[k]];
      const bool by_own = read_number(field, {own, true}).has_value();
      if (by_own != read_number(field, {other, true}).has_value()) ++(by_own ? for_own : for_other);
    }
  }
  const bool now_plain_csv = own == ',' && separator == ',' && schema.separator != ',';
  if (for_own > 0 || (for_other == 0 && !now_plain_csv)) return schema.notation;
  match.reader->notices.push_back(
      fmt::format("Numbers are read with a decimal {}, unlike in training.", other == '.' ? "point" : "comma"));
  return {other, false};
}

}  // namespace

Match match_columns(const TextFile& file, const Schema& schema, const Options& options) {
  Match match{open_file(file, schema, options), {}, {}};
  Header& header = match.reader->header;
  const std::size_t width = header.columns.size();
  const bool has_names = schema.named && !schema.sparse;
  if (header.named) match.features = by_name(schema, header.names());

  if (header.open_ended) {
    match.features = match_sparse(file, schema, *match.reader);
    match.target = 0;
  } else if (count_found(match.features) == schema.features.size()) {
    match.target = header.find(schema.target);
  } else if (header.named && (has_names || (schema.sparse && count_found(match.features) > 0))) {
    refuse_lacking(file, schema, header, match.features);
  } else {
    match.features = by_position(schema, width);
    if (match.features.empty())
      throw core::Refusal("{}: the columns are matched by position, but there are {}, and training had {}. Give {}.",
                          file.name(), width, schema.width,
                          has_names ? "the file a header row" : "the same columns, with or without the label");
    if (width == schema.width) match.target = schema.target_position;
    if (has_names || header.named)
      match.reader->notices.push_back(
          fmt::format("The columns are matched by position, since {} has no names for them.",
                      has_names ? "the file" : "the model"));
    else if (width != schema.width)
      match.reader->notices.push_back(
          fmt::format("The {} columns are matched by position, and none is taken as the label.", width));
  }
  if (!options.target.empty()) match.target = header.column(options.target, file.name(), "target");
  header.notation = settle_notation(file, schema, options, match);
  return match;
}

}  // namespace skewbench::data
