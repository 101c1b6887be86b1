#include "host/registry.hpp"

#include <algorithm>
#include <set>

#include "core/bytes.hpp"
#include "core/error.hpp"
#include "core/install.hpp"
#include "core/text.hpp"
#include "host/library.hpp"
#include "process/supervisor.hpp"

namespace skewbench::host {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::seconds patience_for_loading{10};

std::vector<std::string> list_libraries(const std::vector<fs::path>& places, std::vector<std::string>& problems) {
  std::vector<std::string> libraries;
  std::set<fs::path> seen;
  for (const fs::path& place : places) {
    std::error_code error;
    std::vector<fs::path> files;
    if (fs::is_regular_file(place, error)) {
      files.push_back(place);
    } else {
      for (const fs::directory_entry& entry : fs::directory_iterator(place, error))
        if (entry.path().extension() == ".so") files.push_back(entry.path());
    }
    if (error)
      problems.push_back(fmt::format("{}: cannot look for plugins here: {}.", place.string(), error.message()));
    std::ranges::sort(files);
    for (const fs::path& file : files)
      if (seen.insert(fs::weakly_canonical(file, error)).second) libraries.push_back(fs::absolute(file));
  }
  return libraries;
}

std::string describe_library(const std::string& library) {
  std::vector<Description> methods;
  for (const sb_method& method : load_library(library)) methods.push_back(describe(method, library));
  return core::pack(methods);
}

void admit(Registry& registry, Description method) {
  if (const Description* first = registry.find(method.kind, method.name))
    registry.problems.push_back(fmt::format("{}: its {} \"{}\" is left out, since {} already has that name. Rename it.",
                                            method.library, name(method.kind), method.name, first->library));
  else
    registry.methods.push_back(std::move(method));
}

}  // namespace

std::vector<std::string> Registry::names() const {
  std::vector<std::string> all(methods.size());
  std::ranges::transform(methods, all.begin(), &Description::name);
  return all;
}

const Description* Registry::find(Kind kind, std::string_view name) const {
  const auto found = std::ranges::find_if(methods, [&](const auto& m) { return m.kind == kind && m.name == name; });
  return found == methods.end() ? nullptr : &*found;
}

const Description& Registry::get(Kind kind, std::string_view name) const {
  if (const Description* method = find(kind, name)) return *method;
  const Kind other = kind == Kind::sampler ? Kind::classifier : Kind::sampler;
  if (find(other, name) != nullptr)
    throw core::Refusal("{0} is a {1}, not a {2}. Give it as a {1}.", name, host::name(other), host::name(kind));
  std::vector<std::string> valid;
  if (kind == Kind::sampler) valid.emplace_back("none");
  for (const Description& method : methods)
    if (method.kind == kind) valid.push_back(method.name);
  const char* route = find(kind, "python") != nullptr ? " A Python class is given as python=module.Class." : "";
  throw core::Refusal("there is no {} \"{}\". {}{}", host::name(kind), name, core::suggest(name, valid), route);
}

std::vector<fs::path> plugin_folders() {
  std::vector<fs::path> folders{core::install_root() / "lib/skewbench/plugins"};
  for (const std::string& folder : core::split(core::environment("SKEWBENCH_PLUGINS"), ':'))
    if (!folder.empty()) folders.emplace_back(folder);
  return folders;
}

Registry discover(const std::vector<fs::path>& places) {
  Registry registry;
  const std::vector<std::string> libraries = list_libraries(places, registry.problems);
  const std::vector<process::Reply> results = process::isolate(
      libraries.size(), [&](std::size_t i) { return describe_library(libraries[i]); }, patience_for_loading);

  for (std::size_t i = 0; i < libraries.size(); ++i) {
    const core::Status ending = results[i].status;
    const std::string& text = results[i].text;
    if (ending == core::Status::ok) {
      for (Description& method : core::unpack<std::vector<Description>>(text)) admit(registry, std::move(method));
    } else if (ending == core::Status::error) {
      registry.problems.push_back(fmt::format("{}: left out: {}", libraries[i], text));
    } else {
      registry.problems.push_back(fmt::format("{}: left out: it {} on loading: the process {}. Mend or remove it.",
                                              libraries[i], ending == core::Status::crash ? "crashed" : "hung", text));
    }
  }
  std::ranges::sort(registry.methods, {}, [](const Description& m) { return std::tie(m.kind, m.name); });
  return registry;
}

}  // namespace skewbench::host
