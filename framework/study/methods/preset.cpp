#include "study/methods/preset.hpp"

#include <algorithm>

#include "core/files.hpp"
#include "core/install.hpp"
#include "core/text.hpp"
#include "study/input/node.hpp"

namespace skewbench::study {
namespace {

std::vector<Entry> installed_entries(host::Kind kind, Node given, const host::Registry& registry,
                                     std::vector<std::string>& notices) {
  std::erase_if(given.children, [&](const Node& entry) {
    const std::string plugin = method_name(kind, with_ready(kind, entry, registry), registry);
    if (!given.is_table() || plugin == "none" || registry.find(kind, plugin) != nullptr) return false;
    const std::string notice = fmt::format("notice: {} is not installed, so the preset runs without it.", plugin);
    if (std::ranges::count(notices, notice) == 0) notices.push_back(notice);
    return true;
  });
  return read_entries(kind, given, registry);
}

std::vector<Entry> join_side(host::Kind kind, const Preset& preset, const Layers& own, const host::Registry& registry,
                             std::vector<std::string>& notices) {
  const std::string key = fmt::format("{}s", host::name(kind));
  std::vector<Entry> all;
  if (const Node* given = preset.study.member(key)) all = installed_entries(kind, *given, registry, notices);
  for (Entry& entry : all) entry.of_preset = entry.as_shipped = true;
  const Node* given = own.last(key);
  for (Entry& entry : given != nullptr ? read_entries(kind, *given, registry) : std::vector<Entry>()) {
    const auto namesake = std::ranges::find(all, entry.name, &Entry::name);
    entry.of_preset = namesake != all.end() && namesake->of_preset;
    (entry.of_preset ? *namesake : all.emplace_back()) = std::move(entry);
  }
  const Node usual{Node::Type::table, kind == host::Kind::sampler ? "none" : "svm", "the default study"};
  if (all.empty()) all.push_back(make_entry(kind, usual, registry));
  return all;
}

}  // namespace

Preset read_preset(const Layers& own) {
  const bool names_methods = own.last("samplers") != nullptr || own.last("classifiers") != nullptr;
  if (own.last("preset") == nullptr && names_methods) return {};
  const Node usual{Node::Type::text, "preset", "the default study", {}, "quick"};
  const Node& name = own.last("preset") != nullptr ? *own.last("preset") : usual;
  namespace fs = std::filesystem;
  const fs::path folder = core::share_folder() / "reports/presets";
  const fs::path file = name.text().ends_with(".toml") ? name.folder / name.text() : folder / (name.text() + ".toml");
  std::error_code absent;
  if (!name.text().ends_with(".toml") && !fs::is_regular_file(file, absent)) {
    std::vector<std::string> names;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, absent))
      names.push_back(entry.path().stem());
    std::ranges::sort(names);
    throw core::Refusal("{}: there is no preset \"{}\". {}", name.place, name.text(),
                        core::suggest(name.text(), names));
  }
  return {file, parse_toml(core::at(name.place, [&] { return core::read_file(file); }), file)};
}

Grid join_entries(const Preset& preset, const Layers& own, const host::Registry& registry,
                  std::vector<std::string>& notices) {
  return {join_side(host::Kind::sampler, preset, own, registry, notices),
          join_side(host::Kind::classifier, preset, own, registry, notices)};
}

std::vector<Method> preset_methods(const Preset& preset, const Grid& grid) {
  std::vector<Method> methods = all_methods(grid);
  const Node* list = preset.study.member("methods");
  if (list == nullptr) return methods;
  const auto listed = [&](const Method& method) {
    return std::ranges::any_of(list->items(),
                               [&](const Node& item) { return core::matches(item.text(), method.unvaried); });
  };
  std::vector<bool> base(grid.classifiers.size());
  for (const Method& method : methods)
    if (grid.samplers[method.sampler].method != nullptr && listed(method)) base[method.classifier] = true;
  std::erase_if(methods, [&](const Method& method) {
    return !listed(method) && grid.classifiers[method.classifier].of_preset &&
           (grid.samplers[method.sampler].of_preset || !base[method.classifier]);
  });
  return methods;
}

}  // namespace skewbench::study
