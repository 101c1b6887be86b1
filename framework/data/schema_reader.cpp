#include "data/schema_reader.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/error.hpp"
#include "core/text.hpp"
#include "data/catalogue.hpp"
#include "data/spelling.hpp"

namespace skewbench::data {
namespace {

namespace fs = std::filesystem;

constexpr double no_value = std::numeric_limits<double>::quiet_NaN();

// The same for two spellings of one value, also under two decimal marks.
std::string likeness(std::string_view text, Notation notation) {
  const std::optional<double> number = read_number(text, notation);
  return number ? core::format_number(*number) : folded(text);
}

}  // namespace

fs::path locate(const std::string& name, const std::function<void(const std::string&)>& tell) {
  if (name == "-") return "/dev/stdin";
  Options alone;
  alone.partitions = "no";
  const std::vector<Source> sources = resolve(name, {}, alone);
  if (sources.size() > 1) throw core::Refusal("{}: this names {} data sets. Give one.", name, sources.size());
  if (!sources[0].file.empty()) return sources[0].file;
  const auto copy = fetch(*find_in_catalogue(sources[0].name).at(0), tell);
  if (const auto* absent = std::get_if<Absent>(&copy)) throw core::Refusal("{}: {}", name, absent->reason);
  return std::get<fs::path>(copy);
}

void Oddities::add(std::size_t column, std::size_t line, std::string_view text) {
  if (columns_[column].count++ == 0) columns_[column] = {1, line, text.empty() ? "" : shown(text) + ' '};
}

void Oddities::report(const Schema& schema, std::string_view what, std::string_view consequence,
                      std::vector<std::string>& notices) const {
  constexpr std::size_t most = 8;
  std::vector<std::string> others;
  for (std::size_t j = 0, told = 0; j < columns_.size(); ++j) {
    const auto& [count, line, text] = columns_[j];
    if (count == 0) continue;
    if (told++ < most)
      notices.push_back(fmt::format("Column {} has {} in {}, first {}on line {}; {}.", shown(schema.features[j].name),
                                    what, core::counted(count, "row"), text, line, consequence));
    else
      others.push_back(schema.features[j].name);
  }
  if (!others.empty()) notices.push_back(fmt::format("There is also {} in {}.", what, listed(others)));
}

SchemaReader::SchemaReader(const fs::path& path, const Schema& schema, const Options& options)
    : schema_(schema),
      file_(path, options.encoding.empty() ? schema.encoding : options.encoding),
      match_(match_columns(file_, schema, options)),
      values_(schema.features.size()),
      gaps_(values_.size()),
      new_levels_(values_.size()) {
  for (const core::Column& feature : schema.features) {
    Levels& levels = levels_.emplace_back();
    for (std::size_t i = 0; i < feature.levels.size(); ++i) {
      levels.exact.emplace(feature.levels[i], i);
      const auto [alike, is_new] = levels.alike.emplace(likeness(feature.levels[i], schema.notation), i);
      if (!is_new) alike->second = new_level;
    }
  }
  const auto add_missing = [&](const std::vector<std::string>& texts, Notation notation) {
    for (const std::string& text : texts) {
      missing_words_.push_back(core::lower(text));
      if (const auto number = read_number(text, notation)) missing_numbers_.push_back(*number);
    }
  };
  add_missing(schema.missing, schema.notation);
  add_missing(options.missing, header().notation);
}

bool SchemaReader::next() {
  if (!match_.reader->next(row_)) return false;
  for (std::size_t k = 0; k < values_.size(); ++k) {
    const bool categorical = schema_.features[k].categorical();
    values_[k] = categorical ? read_category(k, text(k)) : read_numeric(k, text(k));
    if (std::isnan(values_[k])) gaps_.add(k, row_.line, "");
    if (categorical && values_[k] == new_level) new_levels_.add(k, row_.line, text(k));
  }
  return true;
}

std::string_view SchemaReader::text(std::size_t feature) const {
  const std::optional<std::size_t> column = match_.features[feature];
  return column ? row_.fields[*column] : "0";
}

bool SchemaReader::is_gap(std::string_view text) const {
  if (is_missing(text) || std::ranges::count(missing_words_, core::lower(text)) > 0) return true;
  const std::optional<double> number = read_number(text, header().notation);
  return number && std::ranges::count(missing_numbers_, *number) > 0;
}

double SchemaReader::read_numeric(std::size_t feature, std::string_view text) const {
  if (const auto number = read_number(text, header().notation))
    return std::ranges::count(missing_numbers_, *number) > 0 ? no_value : *number;
  if (is_missing_number(text) || is_gap(text)) return no_value;
  throw core::Refusal("{}:{}: column {}: {} {} Correct it, or count it as missing with --missing.", name(), row_.line,
                      shown(schema_.features[feature].name), shown(text), why_no_number(text, header().notation));
}

double SchemaReader::read_category(std::size_t feature, std::string_view text) const {
  const Levels& levels = levels_[feature];
  if (const auto found = levels.exact.find(composed(text)); found != levels.exact.end()) return found->second;
  if (is_gap(text)) return no_value;
  const auto found = levels.alike.find(likeness(text, header().notation));
  return found == levels.alike.end() ? new_level : found->second;
}

std::optional<std::uint8_t> SchemaReader::label() const {
  if (!match_.target)
    throw core::Refusal("{}: the label's column {} is not there. Add it, or name another with --target.", name(),
                        shown(schema_.target));
  const std::string_view text = row_.fields[*match_.target];
  if (text == schema_.positive) return 1;
  if (text == schema_.negative) return 0;
  if (is_gap(text)) return std::nullopt;
  const auto is = [&](const std::string& known) {
    return likeness(text, header().notation) == likeness(known, schema_.notation);
  };
  if (is(schema_.positive) != is(schema_.negative)) return is(schema_.positive) ? 1 : 0;
  if (schema_.against_rest) return 0;
  throw core::Refusal(
      "{}:{}: the label {} is neither of the model's classes, {} and {}. Correct it, or remove the row.", name(),
      row_.line, shown(text), shown(schema_.positive), shown(schema_.negative));
}

std::vector<std::string> SchemaReader::notices() const {
  std::vector<std::string> all = match_.reader->notices;
  new_levels_.report(schema_, "a new category", "it counts as none of the known ones", all);
  gaps_.report(schema_, "a missing value", "it is filled in as in training", all);
  return all;
}

}  // namespace skewbench::data
