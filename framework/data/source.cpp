#include "data/source.hpp"

#include <glob.h>

#include <algorithm>
#include <memory>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/hash.hpp"
#include "core/text.hpp"
#include "data/catalogue/catalogue.hpp"
#include "data/splits/partitions.hpp"
#include "formats/containers.hpp"

namespace skewbench::data {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> expand(std::string_view pattern, const fs::path& folder) {
  std::string literal;
  for (const char letter : folder.string()) {
    if (std::string_view("*?[\\").find(letter) != std::string_view::npos) literal += '\\';
    literal += letter;
  }
  glob_t found{};
  const std::unique_ptr<glob_t, decltype(&globfree)> owner(&found, globfree);
  if (glob((fs::path(literal) / pattern).c_str(), GLOB_NOSORT, nullptr, &found) != 0) return {};
  std::vector<fs::path> paths(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  std::ranges::sort(paths);
  return paths;
}

// A folder counts only if it holds partition files, and a set of those counts once.
std::vector<Source> file_sources(const std::vector<fs::path>& paths, const Options& options) {
  std::vector<Source> sources;
  std::vector<Partitions> seen;
  for (const fs::path& path : paths) {
    std::error_code unreadable;
    if (const auto partitions = find_partitions(path, options)) {
      if (std::ranges::find(seen, *partitions) != seen.end()) continue;
      seen.push_back(*partitions);
      sources.push_back({core::printable(partitions->name), path, options});
      sources.back().options.partitions = "yes";  // so that a command made from these options reads the same rows
    } else if (!fs::is_directory(path, unreadable)) {
      sources.push_back({core::printable(formats::table_name(path)), path, options});
    }
  }
  return sources;
}

// Whether the options leave the rows, the columns and the label as they are.
bool reads_as_published(const Options& options) {
  return std::ranges::all_of(given_options(options), [](const auto& given) {
    return formats::among(given.first, {"allow", "gaps", "multiclass"});
  });
}

// The catalogue's classes belong to its own target.
Options over_catalogue(Options options, const CatalogueEntry& entry) {
  const Options& usual = entry.options;
  if (options.sheet.empty()) options.sheet = usual.sheet;
  if (options.target.empty()) options.target = usual.target;
  if (!options.names_classes() && core::lower(options.target) == core::lower(usual.target)) {
    const bool has_many = !entry.classes.empty();
    if (has_many && usual.positive.empty() && options.multiclass.empty()) options.multiclass = "yes";
    if (!has_many || !options.keeps_classes()) options.positive = usual.positive;
  }
  for (const std::string& column : usual.drop)
    if (column != options.target &&
        std::ranges::count(options.categorical, column) + std::ranges::count(options.one_hot, column) == 0)
      options.drop.push_back(column);
  return options;
}

}  // namespace

std::vector<Source> resolve(std::string_view pattern, const fs::path& folder, const Options& options) {
  if (pattern == "-") pattern = "/dev/stdin";
  const fs::path path = folder == "." ? fs::path(pattern) : folder / pattern;
  std::error_code unreadable;
  const bool exists = !pattern.empty() && fs::exists(path, unreadable);
  const bool wild = pattern.find_first_of("*?[") != std::string_view::npos;
  std::vector<Source> sources;
  if (exists || wild) sources = file_sources(exists ? std::vector{path} : expand(pattern, folder), options);
  if (!sources.empty()) return sources;

  for (const CatalogueEntry* entry : find_in_catalogue(std::string(pattern)))
    sources.push_back({entry->name, {}, options});
  if (!sources.empty()) return sources;
  if (exists)
    throw core::Refusal("{}: this is a folder. Name a file in it, or several with a pattern such as \"{}\".",
                        path.string(), (path / "*.csv").string());
  if (wild)
    throw core::Refusal("{}: no file or catalogue name matches this pattern. Check its folder and spelling.",
                        path.string());
  throw core::Refusal("{}: there is no such file, and no such name in the catalogue. Check the path. {}", path.string(),
                      suggest_catalogue_name(pattern));
}

fs::path locate(const std::string& name, Options& options, const Tell& tell) {
  Options alone;
  alone.partitions = "no";
  const std::vector<Source> sources = resolve(name, {}, alone);
  if (sources.size() > 1) throw core::Refusal("{}: this names {} data sets. Give one.", name, sources.size());
  if (!sources[0].file.empty()) return sources[0].file;
  const CatalogueEntry& entry = *find_in_catalogue(sources[0].name).at(0);
  if (options.sheet.empty()) options.sheet = entry.options.sheet;
  const auto copy = fetch(entry, tell);
  if (const auto* absent = std::get_if<Absent>(&copy)) throw core::Refusal("{}: {}", name, absent->reason);
  return std::get<fs::path>(copy);
}

std::variant<Loaded, Absent> load(const Source& source, const Tell& tell) {
  if (!source.file.empty()) {
    Loaded loaded = read_table(source.file, source.options, tell);
    loaded.dataset.name = source.name;
    return loaded;
  }
  const auto entry = std::ranges::find(catalogue(), source.name, &CatalogueEntry::name);
  if (entry == catalogue().end())
    throw core::Refusal("{}: there is no such name in the catalogue. {}", source.name,
                        suggest_catalogue_name(source.name));
  const auto copy = fetch(*entry, tell);
  if (const auto* absent = std::get_if<Absent>(&copy)) return *absent;

  const fs::path& file = std::get<fs::path>(copy);
  Options options = over_catalogue(source.options, *entry);
  options.as_published = entry->is_public() && reads_as_published(source.options);
  Loaded loaded = read_table(file, options);
  loaded.dataset.name = source.name;
  loaded.credit = entry->is_public() ? fmt::format("{}. Licence: {}.", entry->credit, entry->licence) : entry->credit;
  // A benchmark is used as it was published, so what is odd in it casts no doubt on a comparison.
  if (options.as_published)
    for (core::Finding& finding : loaded.dataset.findings) finding.level = core::Level::notice;
  if (entry->is_public() && core::sha256(core::read_file(file)) != entry->sha256)
    note(loaded.dataset.findings, "catalogue", {},
         "{} is not the catalogue's file (its SHA-256 differs), so results may not match others'.", file.string());
  else if (!entry->fault.empty())
    loaded.dataset.findings.push_back({"catalogue", entry->fault});
  return loaded;
}

}  // namespace skewbench::data
