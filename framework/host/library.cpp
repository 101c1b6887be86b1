#include "host/library.hpp"

#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <bit>
#include <cfenv>
#include <filesystem>
#include <map>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/hash.hpp"
#include "core/text.hpp"
#include "host/settings.hpp"

namespace skewbench::host {
namespace {

constexpr const char* entry_symbol = "skewbench_plugin";

std::string text(const char* pointer) { return core::printable(pointer != nullptr ? pointer : ""); }

// Names appear in specs such as "smote:k=3" and in "smote+svm", so they keep clear of that punctuation.
bool is_name(std::string_view name) {
  return !name.empty() && name.find_first_of(" \t\n:,=+/") == std::string_view::npos;
}

const link_map* find_loaded(const char* name) {
  void* handle = dlopen(name, RTLD_LAZY | RTLD_NOLOAD);
  if (handle == nullptr) return nullptr;
  link_map* library = nullptr;
  dlinfo(handle, RTLD_DI_LINKMAP, static_cast<void*>(&library));
  dlclose(handle);
  return library;
}

std::vector<const char*> needed_names(const link_map& library) {
  const char* strings = nullptr;
  for (const auto* entry = library.l_ld; entry->d_tag != DT_NULL; ++entry) {
    if (entry->d_tag != DT_STRTAB) continue;
    // The loader relocates this address on most architectures, but not on all.
    const auto address = entry->d_un.d_ptr;
    strings = std::bit_cast<const char*>(address < library.l_addr ? address + library.l_addr : address);
  }
  std::vector<const char*> names;
  for (const auto* entry = library.l_ld; strings != nullptr && entry->d_tag != DT_NULL; ++entry)
    if (entry->d_tag == DT_NEEDED) names.push_back(strings + entry->d_un.d_val);
  return names;
}

void hash_needed(const link_map& library, std::map<std::string, std::string>& hashes) {
  for (const char* name : needed_names(library)) {
    const link_map* needed = find_loaded(name);
    if (needed == nullptr) continue;
    const std::filesystem::path file = std::filesystem::absolute(needed->l_name).lexically_normal();
    if (file.string().starts_with("/lib") || file.string().starts_with("/usr/lib")) continue;
    if (hashes.contains(file.filename())) continue;
    hashes[file.filename()] = core::sha256(core::read_file(needed->l_name));
    hash_needed(*needed, hashes);
  }
}

Parameter describe_parameter(const sb_parameter& declared) {
  Parameter parameter;
  parameter.name = text(declared.name);
  parameter.help = text(declared.help);
  parameter.type = static_cast<Type>(declared.type);
  if (declared.fallback != nullptr) parameter.fallback = declared.fallback;
  parameter.lowest = declared.lowest;
  parameter.highest = declared.highest;
  parameter.lowest_excluded = declared.lowest_excluded != 0;
  if (declared.choices != nullptr) parameter.choices = core::split(declared.choices, ' ');
  parameter.replaces = text(declared.replaces);
  return parameter;
}

void check(const Description& method, const Parameter& parameter) {
  const bool of_host = method.kind == Kind::classifier && (parameter.name == "weight" || parameter.name == "threshold");
  if (!is_name(parameter.name) || parameter.name == "use" || of_host)
    throw core::Refusal("{} may not name a parameter \"{}\". Rename it.", method.name, parameter.name);
  if (method.parameter(parameter.name) != &parameter)
    throw core::Refusal("{} declares {} twice. Remove one.", method.name, parameter.name);
  if (parameter.type < Type::real || parameter.type > Type::rate)
    throw core::Refusal("{}'s parameter {} has no known type. Correct it.", method.name, parameter.name);
  try {
    if (parameter.fallback) parse_value(parameter, *parameter.fallback);
  } catch (const core::Refusal& refusal) {
    throw core::Refusal("{} has a bad default: {}", method.name, refusal.what());
  }
}

}  // namespace

std::span<const sb_method> load_library(const std::string& path) {
  void* library = dlopen(std::filesystem::absolute(path).c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr)
    throw core::Refusal("it is not a library, or lacks a dependency ({}). Install that, or rebuild the plugin.",
                        dlerror());
  // Loading a library that was built with -ffast-math flushes tiny numbers to zero, for every other method too.
  std::fesetenv(FE_DFL_ENV);
  auto* entry = reinterpret_cast<const sb_plugin* (*)()>(dlsym(library, entry_symbol));
  if (entry == nullptr)
    throw core::Refusal("it is not a Skewbench plugin, since it does not export {}. Move it elsewhere.", entry_symbol);

  const sb_plugin* plugin = entry();
  if (plugin != nullptr && plugin->abi_version > SB_ABI_VERSION)
    throw core::Refusal("it needs the newer ABI version {}, and this program has {}. Upgrade Skewbench, or rebuild it.",
                        plugin->abi_version, SB_ABI_VERSION);
  if (plugin == nullptr || plugin->abi_version == 0 || plugin->methods == nullptr || plugin->method_count == 0)
    throw core::Refusal("it declares no method, or no ABI version. Check what {} returns.", entry_symbol);
  return {plugin->methods, plugin->method_count};
}

const std::string& linked_libraries(const std::string& path) {
  static std::map<std::string, std::string> known;  // a library stays as it was loaded
  if (const auto found = known.find(path); found != known.end()) return found->second;
  std::map<std::string, std::string> hashes;
  if (const link_map* library = find_loaded(path.c_str())) hash_needed(*library, hashes);
  std::string lines;
  for (const auto& [name, hash] : hashes) lines += fmt::format("{} {}\n", core::printable(name), hash.substr(0, 32));
  return known[path] = lines;
}

Description describe(const sb_method& method, const std::string& library) {
  Description description;
  description.kind = static_cast<Kind>(method.kind);
  description.name = text(method.name);
  description.summary = text(method.summary);
  description.citation = text(method.citation);
  description.library = library;
  for (const sb_parameter& parameter : std::span(method.parameters, method.parameter_count))
    description.parameters.push_back(describe_parameter(parameter));

  description.takes_weights = extension<void>(method, SB_WEIGHTS) != nullptr;
  description.takes_undeclared = extension<void>(method, SB_UNDECLARED) != nullptr;
  description.saves = extension<void>(method, SB_SAVE) != nullptr;
  description.updates = extension<void>(method, SB_UPDATE) != nullptr;
  description.log_odds = extension<void>(method, SB_LOG_ODDS) != nullptr;
  description.resamples = extension<void>(method, SB_RESAMPLES) != nullptr;
  description.threads = extension<void>(method, SB_THREADS) != nullptr;
  description.exports = extension<void>(method, SB_EXPORT) != nullptr;
  description.raw_columns = extension<void>(method, SB_RAW_COLUMNS) != nullptr;
  description.classes = extension<void>(method, SB_CLASSES) != nullptr;
  if (const auto* outputs = extension<sb_outputs>(method, SB_OUTPUTS))
    for (const char* name : std::span(outputs->names, outputs->count)) description.outputs.push_back(text(name));

  if (!is_name(description.name) || description.name == "none")
    throw core::Refusal("a method may not be named \"{}\". Use letters, digits and hyphens.", description.name);
  const bool sampler = method.kind == SB_SAMPLER && method.resample != nullptr;
  const bool classifier = method.kind == SB_CLASSIFIER && method.fit != nullptr && method.score != nullptr;
  if (!sampler && !classifier)
    throw core::Refusal("{} is neither a sampler with resample nor a classifier with fit and score. Complete it.",
                        description.name);
  for (const Parameter& parameter : description.parameters) check(description, parameter);
  return description;
}

}  // namespace skewbench::host
