// Loading a plugin's library into this process.
#pragma once

#include <skewbench/abi.h>

#include <span>
#include <string>

#include "host/description.hpp"

namespace skewbench::host {

// The library is never unloaded. Throws std::runtime_error with the cause and the way out.
std::span<const sb_method> load_library(const std::string& path);

// The name and hash of each library that a loaded plugin links, one a line. The system's own are left out, since they
// differ between the machines that share a study.
const std::string& linked_libraries(const std::string& path);

// Throws std::runtime_error if the declaration is not sound.
Description describe(const sb_method& method, const std::string& library);

// The method's extension of this name, or null.
template <class Extension>
const Extension* extension(const sb_method& method, const char* name) {
  return static_cast<const Extension*>(method.extension != nullptr ? method.extension(name) : nullptr);
}

}  // namespace skewbench::host
