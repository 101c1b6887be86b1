// From an entry's written values to a recipe: which of them are the host's, and which a method's.
#pragma once

#include "study/methods/entry.hpp"

namespace skewbench::study {

// `prefix` is that of the method's step in a chain: "", "then." and so on.
bool is_hosts(const Entry& entry, const host::Description& method, const std::string& prefix, std::string_view name);

// Whether the entry writes this parameter for a bridge whose class starts with it, which is tried in another process.
bool bridge_takes(const Entry& entry, const host::Description& method, const std::string& prefix,
                  const std::string& name);

// Refuses an unknown parameter or a bad value.
pipeline::Recipe make_recipe(const Entry& entry, std::size_t setting);

}  // namespace skewbench::study
