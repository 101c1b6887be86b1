// A sampler or classifier as a study writes it, and the settings that its lists span.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "host/registry.hpp"
#include "host/settings.hpp"

namespace skewbench::study {

struct WrittenValue {
  std::string text;  // as people read it: a string has no quotes
  std::string json;  // for a parameter that the method does not declare
};

struct WrittenParameter {
  std::string name;
  std::vector<WrittenValue> values;  // several are a list to tune
  std::string place;                 // "study.toml:12"
};

struct WrittenEntry {
  std::string name;
  std::vector<WrittenParameter> parameters;  // `use` among them
  std::string place;
};

struct Entry {
  std::string name;
  std::string place;
  std::optional<host::Description> method;  // none for the sampler "none"
  std::vector<WrittenParameter> parameters;

  // Every combination of the lists, with the first-written parameter varying slowest. Never empty.
  std::vector<host::Settings> settings;

  // The indices of the settings in the order that shares most work: the first-declared parameter varies slowest.
  std::vector<std::uint32_t> order;
};

// A bridge is a method that takes undeclared parameters and declares one of its own name. Writing that one picks it.
bool is_bridge(const host::Description& method);

// The method that an entry means: its `use`, a bridge, or else its own name.
std::string method_name(host::Kind kind, const WrittenEntry& written, const host::Registry& registry);

// Refuses an unknown method or parameter, or a bad value. A relative path in a value starts at `folder`.
Entry make_entry(host::Kind kind, const WrittenEntry& written, const host::Registry& registry,
                 const std::string& folder);

// The entry with this parameter in place of its own, or added to it.
Entry with_parameter(Entry entry, const WrittenParameter& parameter);

}  // namespace skewbench::study
