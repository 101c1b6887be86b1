// The methods that are installed.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "host/description.hpp"

namespace skewbench::host {

struct Registry {
  std::vector<Description> methods;   // samplers, then classifiers, each by name
  std::vector<std::string> problems;  // one message for each library or method that was left out

  std::vector<std::string> names() const;

  // Null if there is none.
  const Description* find(Kind kind, std::string_view name) const;

  // Refuses an unknown name; the caller adds the place.
  const Description& get(Kind kind, std::string_view name) const;
};

// The install's own plugin folder, then those of SKEWBENCH_PLUGINS.
std::vector<std::filesystem::path> plugin_folders();

// Each place is a folder of libraries or one library. They are loaded in another process, so a bad one costs only
// itself. Of two methods of one kind and name, the first is kept.
Registry discover(const std::vector<std::filesystem::path>& places = plugin_folders());

}  // namespace skewbench::host
