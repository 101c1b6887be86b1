#include "data/records.hpp"

#include <unordered_set>

#include "core/error.hpp"
#include "core/text.hpp"
#include "data/layout.hpp"
#include "data/limits.hpp"
#include "data/spelling.hpp"

namespace skewbench::data {

void make_names_unique(RecordReader& reader) {
  std::unordered_set<std::string> taken;
  std::vector<std::string> repeated;
  for (std::size_t j = 0; j < reader.header.columns.size(); ++j) {
    std::string& name = reader.header.columns[j].name;
    name = name.empty() ? fmt::format("column {}", j + 1) : composed(core::printable(name));
    if (taken.contains(name)) repeated.push_back(name);
    while (!taken.insert(name).second) name += fmt::format(" (column {})", j + 1);
  }
  if (!repeated.empty())
    reader.notices.push_back(
        fmt::format("Several columns are named {}; the later ones get their number added.", listed(repeated)));
}

std::vector<std::string> Header::names() const {
  std::vector<std::string> all;
  all.reserve(columns.size());
  for (const Attribute& attribute : columns) all.push_back(attribute.name);
  return all;
}

std::optional<std::size_t> Header::find(std::string_view name) const {
  for (std::size_t j = 0; j < columns.size(); ++j)
    if (columns[j].name == name) return j;
  const std::string wanted = core::lower(composed(core::trim(name)));
  for (std::size_t j = 0; j < columns.size(); ++j)
    if (core::lower(columns[j].name) == wanted) return j;
  return std::nullopt;
}

std::size_t Header::column(std::string_view reference, std::string_view file, std::string_view flag) const {
  if (const auto by_name = find(reference)) return *by_name;
  const auto number = read_count(reference.substr(reference.starts_with("column ") ? 7 : 0));
  if (number && *number >= 1 && *number <= columns.size()) return *number - 1;
  throw core::Refusal("{}: --{}: there is no column {}. {}", file, flag, shown(reference),
                      number || !named ? fmt::format("Give a number from 1 to {}.", columns.size())
                                       : core::suggest(reference, names()));
}

std::unique_ptr<RecordReader> open_records(const TextFile& file, const Options& options) {
  const bool delimited = !options.separator.empty();
  auto reader = is_arff(file)                   ? open_arff(file)
                : !delimited && is_libsvm(file) ? open_libsvm(file)
                                                : open_delimited(file, options);
  if (!options.decimal.empty()) reader->header.notation = {options.decimal == "comma" ? ',' : '.', true};
  make_names_unique(*reader);
  return reader;
}

void refuse_columns(const TextFile& file, std::size_t line) {
  throw core::Refusal("{}:{}: more than the limit of {} columns. Select fewer features first.", file.name(), line,
                      limits::columns);
}

}  // namespace skewbench::data
