#include "study/input/names.hpp"

#include <array>
#include <map>

#include "core/text.hpp"

namespace skewbench::study {
namespace {

// The names in a study, by kind: samplers, classifiers, methods and data sets.
using Nameable = std::array<std::set<std::string>, 4>;

Nameable find_nameable(const Study& study) {
  Nameable all;
  auto& [samplers, classifiers, methods, datasets] = all;
  for (const Entry& entry : study.grid.samplers) samplers.insert({entry.name, entry.unvaried()});
  for (const Entry& entry : study.grid.classifiers) classifiers.insert({entry.name, entry.unvaried()});
  for (const Method& method : all_methods(study.grid)) methods.insert({method.name, method.unvaried});
  for (const DataEntry& entry : study.data) {
    datasets.insert(entry.source.name);
    for (const Condition& condition : study.conditions)
      datasets.insert(fmt::format("{}[{}={}]", entry.source.name, condition.named().name, condition.named().value));
  }
  return all;
}

// Either side of NAME=TEXT may hold a =, so the cut comes after the longest name that fits.
core::Named cut_at_equals(const Node& item, const std::vector<std::string>& known) {
  const std::string text = item.text();
  std::size_t cut = text.find('=');
  if (cut == std::string::npos)
    throw core::Refusal("{}: \"{}\" is not NAME=TEXT. Write it as smote=SMOTE.", item.place, text);
  for (const std::string& name : known)
    if (text.starts_with(name + '=')) cut = std::max(cut, name.size());
  return {text.substr(0, cut), text.substr(cut + 1)};
}

void refuse_namesakes(const std::set<std::string>& kind, const std::map<std::string, std::string>& texts,
                      const std::string& place) {
  std::map<std::string, std::string> owners;
  for (const std::string& name : kind) {
    const auto [owner, is_new] = owners.try_emplace(texts.contains(name) ? texts.at(name) : name, name);
    if (!is_new)
      throw core::Refusal("{}: {} and {} would both be called \"{}\". Give each a name of its own.", place,
                          owner->second, name, owner->first);
  }
}

}  // namespace

std::vector<core::Named> read_names(const Node& preset, const Node& file, const Node& flags, const Study& study) {
  const Node* last = Layers{{&preset, &file, &flags}}.last("names");
  if (last == nullptr) return {};
  const Nameable kinds = find_nameable(study);
  std::set<std::string> all;
  for (const std::set<std::string>& kind : kinds) all.insert(kind.begin(), kind.end());
  const std::vector<std::string> known(all.begin(), all.end());

  // A name is no slip if it belongs to something that a later layer may have taken out of the study.
  const bool picks_sets = Layers{{&file, &flags}}.last("datasets") != nullptr;
  const auto has_flag = [&](const char* key) { return flags.member(key) != nullptr; };
  const bool replaced = std::ranges::any_of(std::array{"data", "samplers", "classifiers", "preset", "vary"}, has_flag);
  std::map<std::string, std::string> texts;
  for (const Node* layer : {&preset, &file, &flags}) {
    const Node* given = layer->member("names");
    if (given == nullptr) continue;
    const bool strict = !picks_sets && (layer == &flags || (layer == &file && !replaced));
    for (const Node& item : given->is_table() ? std::span(given->children) : given->items()) {
      const auto [name, text] = given->is_table() ? core::Named{item.key, item.text()} : cut_at_equals(item, known);
      if (core::trim(text).empty() || core::printable(text) != text || text.find_first_of("\t\n") != std::string::npos)
        throw core::Refusal("{}: {} needs a name of printable characters, on one line.", item.place, name);
      if (all.contains(name))
        texts[name] = text;
      else if (strict)
        throw core::Refusal("{}: the study has no method, sampler, classifier or data set \"{}\" to name. {}",
                            item.place, name, core::suggest(name, known));
    }
  }
  for (const std::set<std::string>& kind : kinds) refuse_namesakes(kind, texts, last->place);
  std::vector<core::Named> names;
  names.reserve(texts.size());
  for (const auto& [name, text] : texts) names.push_back({name, text});
  return names;
}

}  // namespace skewbench::study
