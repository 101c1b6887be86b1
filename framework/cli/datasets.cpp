// skewbench datasets list and fetch: the catalogue.
#include <algorithm>

#include "cli/commands.hpp"
#include "core/error.hpp"
#include "data/catalogue/catalogue.hpp"

namespace skewbench::cli {
namespace {

std::vector<const data::CatalogueEntry*> select(const std::vector<std::string>& patterns) {
  std::vector<const data::CatalogueEntry*> entries;
  for (const std::string& pattern : patterns) {
    const auto found = data::find_in_catalogue(pattern);
    if (found.empty())
      throw core::Refusal("{}: there is no such name in the catalogue. {}", pattern,
                          data::suggest_catalogue_name(pattern));
    for (const data::CatalogueEntry* entry : found)
      if (std::ranges::find(entries, entry) == entries.end()) entries.push_back(entry);
  }
  return entries;
}

std::string_view status_of(const data::CatalogueEntry& entry) {
  if (entry.is_bundled()) return "bundled";
  if (data::find_copy(entry)) return "local";
  return entry.is_public() ? "download" : "not public";
}

int list(const Arguments& arguments) {
  const auto entries = select(arguments.operands.empty() ? std::vector<std::string>{"*"} : arguments.operands);
  std::size_t width = 4;
  for (const data::CatalogueEntry* entry : entries) width = std::max(width, entry->name.size());
  std::string text;
  const auto line = [&](const std::string& name, const auto&... cells) {
    text += fmt::format("{1:<{0}}  {2:>6}  {3:>8}  {4:>10}  {5:<10}  {6}\n", width, name, cells...);
  };
  line("name", "rows", "features", "positives", "status", "credit and licence");
  for (const data::CatalogueEntry* entry : entries) {
    std::string about = entry->credit;
    if (!entry->licence.empty()) about += ". Licence: " + entry->licence;
    if (!entry->note.empty()) about += ". " + entry->note;
    const bool keeps_all = entry->options.positive.empty() && !entry->classes.empty();
    line(entry->name, entry->rows, entry->features, keeps_all ? entry->classes + " classes" : entry->positives,
         status_of(*entry), about);
  }
  print(text);
  return done;
}

int fetch(const Arguments& arguments) {
  int status = done;
  for (const data::CatalogueEntry* entry : select(arguments.operands)) {
    const auto copy = data::fetch(*entry, tell);
    if (const auto* absent = std::get_if<data::Absent>(&copy)) {
      tell(fmt::format("{}: {}", entry->name, absent->reason));
      if (absent->is_public) status = failed;
    } else {
      print(fmt::format("{}\t{}\n", entry->name, std::get<std::filesystem::path>(copy).string()));
    }
  }
  return status;
}

}  // namespace

Command datasets_list_command() {
  return {"datasets list", "[NAME...]", "List the data sets that you can use by name", {}, list};
}

Command datasets_fetch_command() {
  return {"datasets fetch", "NAME...", "Download data sets, by name or by a pattern such as 'keel/*'", {}, fetch};
}

}  // namespace skewbench::cli
