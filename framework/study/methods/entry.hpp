// A sampler or classifier as a study writes it, and the settings that its lists span.
#pragma once

#include <set>

#include "core/lists.hpp"
#include "core/outline.hpp"
#include "host/registry.hpp"
#include "pipeline/recipe.hpp"
#include "study/input/node.hpp"

namespace skewbench::study {

struct WrittenParameter {
  std::string name;
  std::vector<Node> values;  // several are a list to tune
  std::string place;         // "study.toml:12"
};

struct Entry {
  std::string name;
  std::string place;
  std::string folder;  // where a relative path in a value starts
  bool typed = false;  // on the command line, which no data entry overrides
  const host::Registry* registry = nullptr;
  const host::Description* method = nullptr;  // null for the sampler "none"

  // Without `use`. However a chain is spelt, its later steps are here as then, then.k, then.then and so on.
  std::vector<WrittenParameter> parameters{};
  std::set<std::string> kept{};  // those named as the host's are, which a bridge's class takes
  bool of_preset = false;        // it has the place of a preset's entry
  bool as_shipped = false;       // and the user has not replaced that

  // For every combination of the lists, this side's half of a recipe. Never empty.
  std::vector<pipeline::Recipe> settings{};

  // The indices of the settings in the order that shares most work: the first-declared parameter varies slowest.
  std::vector<std::uint32_t> order{};

  // Where `vary` made it: the entry as written, and the values that this one has.
  std::string varied_of{};
  std::vector<core::Named> varied{};

  const WrittenParameter* parameter(std::string_view wanted) const;
  const std::string& unvaried() const { return varied_of.empty() ? name : varied_of; }
  std::vector<core::WrittenList> lists() const;
  std::vector<const host::Use*> uses() const;  // of every step of every setting
};

// A bridge is a method that takes undeclared parameters and declares one of its own name. Writing that one picks it.
bool is_bridge(const host::Description& method);

// The method that a table of parameters means: its `use`, a bridge, or else its own key.
std::string method_name(host::Kind kind, const Node& table, const host::Registry& registry);

// The Python classes that can be named as plugins are, as a study's tables of entries.
const Node& ready_entries();

// The table, with the parameters of a ready entry if it names one. A plugin of the same name comes first.
Node with_ready(host::Kind kind, Node table, const host::Registry& registry);

// Gives the table another key, and keeps the method that it means.
void rename_entry(Node& table, const std::string& key, host::Kind kind, const host::Registry& registry);

// Refuses an unknown method or parameter, or a bad value. The registry must outlive the entry.
Entry make_entry(host::Kind kind, const Node& written, const host::Registry& registry);

// The entry with this parameter in place of its own, or added to it.
Entry with_parameter(Entry entry, const Node& parameter);
Entry with_parameter(const Entry& entry, const std::string& name, const std::string& typed);

}  // namespace skewbench::study
