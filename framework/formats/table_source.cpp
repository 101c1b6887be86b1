#include "formats/table_source.hpp"

#include <algorithm>
#include <cctype>

#include "core/error.hpp"
#include "core/text.hpp"
#include "formats/containers.hpp"
#include "formats/names.hpp"

namespace skewbench::formats {
namespace {

// Gives each column a name of its own, in one Unicode form.
void name_columns(TableSource& table) {
  std::unordered_set<std::string> taken;
  std::vector<std::string> repeated;
  for (std::size_t j = 0; j < table.header.columns.size(); ++j) {
    auto& [name, type, levels, date_order] = table.header.columns[j];
    // pandas leaves its index unnamed, and calls it "Unnamed: 0" on reading it back.
    const bool is_index = (j == 0 && name.empty()) || name.starts_with("Unnamed: 0");
    if (is_index && table.header.named && type == ColumnType::undeclared) type = ColumnType::index;
    name = name.empty() ? fmt::format("column {}", j + 1) : composed(core::printable(name));
    if (taken.contains(name)) repeated.push_back(name);
    while (!taken.insert(name).second) name += fmt::format(" (column {})", j + 1);
  }
  if (!repeated.empty())
    table.findings.push_back(
        {"layout",
         fmt::format("Several columns are named {}; the later ones get their number added.", listed(repeated))});
}

}  // namespace

std::vector<std::string> Header::names() const {
  std::vector<std::string> all;
  all.reserve(columns.size());
  for (const Attribute& attribute : columns) all.push_back(attribute.name);
  return all;
}

std::optional<std::size_t> Header::find(std::string_view name) const {
  const auto exact = std::ranges::find(columns, name, &Attribute::name);
  if (exact != columns.end()) return exact - columns.begin();
  return match_names({std::string(name)}, names())[0];
}

std::size_t Header::column(std::string_view reference, std::string_view file, std::string_view flag) const {
  if (const auto by_name = find(reference)) return *by_name;
  const auto number = read_count(reference.substr(reference.starts_with("column ") ? 7 : 0));
  if (number && *number >= 1 && *number <= columns.size()) return *number - 1;
  throw core::Refusal("{}: --{}: there is no column {}. {}", file, flag, shown(reference),
                      number || !named ? fmt::format("Give a number from 1 to {}.", columns.size())
                                       : core::suggest(reference, names()));
}

TableOpener open_table(const std::filesystem::path& path, const ReadOptions& options, const Precedent& precedent) {
  core::Findings findings;
  const TableOpener open = open_content(path, options, precedent, findings);
  return [open, findings, decimal = options.decimal] {
    auto table = open();
    table->findings.insert(table->findings.begin(), findings.begin(), findings.end());
    name_columns(*table);
    if (!decimal.empty()) table->header.notation = {decimal == "comma" ? ',' : '.', true};
    return table;
  };
}

std::optional<char> separator_named(std::string_view name) {
  if (name == "comma") return ',';
  if (name == "semicolon") return ';';
  if (name == "tab" || name == "\\t" || name == "\t") return '\t';
  if (name == "space" || name == " ") return ' ';
  if (name.size() == 1 && std::ispunct(static_cast<unsigned char>(name[0])) != 0 && name != "\"") return name[0];
  return std::nullopt;
}

}  // namespace skewbench::formats
