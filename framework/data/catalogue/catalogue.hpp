// The data sets that have a name, and where their files are.
#pragma once

#include "data/source.hpp"

namespace skewbench::data {

// A row of datasets/catalogue.tsv.
struct CatalogueEntry {
  std::string name;
  std::string file;  // below the bundled folder, SKEWBENCH_DATA, the cache or a mirror
  std::string rows;  // each count is empty where it is not known
  std::string features;
  std::string positives;
  Options options;
  std::string url;     // empty for a bundled set, and for one with no public copy
  std::string sha256;  // empty for a set with no public copy
  std::string credit;
  std::string licence;
  std::string note;
  std::string fault;    // of the published file, to be said whenever it is loaded
  std::string source;   // the table that it is cut from
  std::string classes;  // of the file's label, if over two; all are kept unless `options` name a positive one

  bool is_public() const { return !sha256.empty(); }
  bool is_bundled() const { return is_public() && url.empty(); }
};

const std::vector<CatalogueEntry>& catalogue();

// By a name or a pattern such as keel/*. Refuses nothing: the result may be empty.
std::vector<const CatalogueEntry*> find_in_catalogue(const std::string& pattern);

// Ends the refusal of a name that matches nothing.
std::string suggest_catalogue_name(std::string_view given);

// A copy on this machine: bundled, in SKEWBENCH_DATA, or unaltered in the download cache.
std::optional<std::filesystem::path> find_copy(const CatalogueEntry& entry);

// A copy on this machine, downloaded if need be, which is said through `tell`.
std::variant<std::filesystem::path, Absent> fetch(const CatalogueEntry& entry, const Tell& tell);

}  // namespace skewbench::data
