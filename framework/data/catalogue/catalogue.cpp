#include "data/catalogue/catalogue.hpp"

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/hash.hpp"
#include "core/install.hpp"
#include "core/text.hpp"
#include "data/catalogue/download.hpp"

namespace skewbench::data {
namespace {

namespace fs = std::filesystem;

fs::path bundled_folder() { return core::share_folder() / "datasets"; }

std::vector<CatalogueEntry> read_catalogue() {
  const fs::path file = bundled_folder() / "catalogue.tsv";
  std::vector<Record> records = read_records(file);
  if (records[0].fields.size() != 17)
    throw core::Refusal("{}: the catalogue is damaged. Install Skewbench again.", file.string());
  std::vector<CatalogueEntry> entries;
  for (const Record& record : std::span(records).subspan(1)) {
    const std::vector<std::string>& field = record.fields;
    Options options;
    options.target = field[5];
    if (!field[6].empty()) options.positive = {field[6]};
    if (!field[7].empty()) options.drop = {field[7]};
    options.sheet = field[16];
    entries.push_back({field[0], field[1], field[2], field[3], field[4], options, field[8], field[9], field[10],
                       field[11], field[12], field[13], field[14], field[15]});
  }
  return entries;
}

bool is_file(const fs::path& path) {
  std::error_code absent;
  return fs::is_regular_file(path, absent);
}

// Empty where there is no home folder.
fs::path cache_file(const CatalogueEntry& entry) {
  const fs::path cache = core::environment("XDG_CACHE_HOME");
  if (cache.is_absolute()) return cache / "skewbench" / entry.file;
  const fs::path home = core::environment("HOME");
  return home.empty() ? home : home / ".cache/skewbench" / entry.file;
}

std::optional<fs::path> find_supplied(const CatalogueEntry& entry) {
  const fs::path folder = core::environment("SKEWBENCH_DATA");
  if (folder.empty()) return std::nullopt;
  std::vector<fs::path> names{entry.file, fs::path(entry.file).filename()};
  if (!entry.is_public())
    for (const char* extension : {".tsv", ".txt", ".data", ".dat", ".arff", ".libsvm", ".svm", ""})
      names.emplace_back(entry.name + extension);
  for (const fs::path& name : names)
    if (is_file(folder / name)) return folder / name;
  return std::nullopt;
}

Absent absent(const CatalogueEntry& entry, std::string_view cause) {
  return {true, fmt::format("{}. Get {} and put it in the folder that SKEWBENCH_DATA names, as {}.", cause, entry.url,
                            entry.file)};
}

}  // namespace

const std::vector<CatalogueEntry>& catalogue() {
  static const std::vector<CatalogueEntry> entries = read_catalogue();
  return entries;
}

std::vector<const CatalogueEntry*> find_in_catalogue(const std::string& pattern) {
  std::vector<const CatalogueEntry*> found;
  for (const CatalogueEntry& entry : catalogue())
    if (core::matches(core::lower(pattern), core::lower(entry.name))) found.push_back(&entry);
  return found;
}

std::string suggest_catalogue_name(std::string_view given) {
  std::vector<std::string> names;
  for (const CatalogueEntry& entry : catalogue()) {
    if (entry.name.ends_with(fmt::format("/{}", given))) return fmt::format("Did you mean \"{}\"?", entry.name);
    names.push_back(entry.name);
  }
  const std::string nearest = core::suggest(given, names);
  return nearest.ends_with('?') ? nearest : "skewbench datasets list shows the names.";
}

std::optional<fs::path> find_copy(const CatalogueEntry& entry) {
  if (entry.is_bundled()) return bundled_folder() / entry.file;
  if (auto supplied = find_supplied(entry)) return supplied;
  fs::path cached = cache_file(entry);
  if (is_file(cached) && core::sha256(core::read_file(cached)) == entry.sha256) return cached;
  return std::nullopt;
}

std::variant<fs::path, Absent> fetch(const CatalogueEntry& entry, const Tell& tell) {
  if (auto copy = find_copy(entry)) return *copy;
  if (!entry.is_public())
    return Absent{false, fmt::format("no public copy exists. If you have one, put it in the folder that SKEWBENCH_DATA "
                                     "names, as {}.",
                                     entry.file)};
  const std::string offline = core::environment("SKEWBENCH_OFFLINE");
  if (!offline.empty() && offline != "0") return absent(entry, "not downloaded, since SKEWBENCH_OFFLINE is set");
  fs::path cached = cache_file(entry);
  if (cached.empty()) return absent(entry, "not downloaded, since neither XDG_CACHE_HOME nor HOME names a cache");

  const std::string mirror = core::environment("SKEWBENCH_MIRROR");
  const std::string url = mirror.empty() ? entry.url : mirror + (mirror.ends_with('/') ? "" : "/") + entry.file;
  try {
    const std::string bytes = download(entry.name, url, tell);
    if (core::sha256(bytes) != entry.sha256)
      return absent(entry, "the download was discarded, since its SHA-256 is not the catalogue's");
    core::write_file(cached, bytes);
  } catch (const std::runtime_error& error) {
    std::string_view cause = error.what();
    if (cause.ends_with('.')) cause.remove_suffix(1);
    return absent(entry, fmt::format("the download failed: {}", cause));
  }
  return cached;
}

}  // namespace skewbench::data
