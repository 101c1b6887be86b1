#include "core/install.hpp"

#include <sched.h>

#include <cstdlib>
#include <fstream>

#include "core/text.hpp"

namespace skewbench::core {

namespace fs = std::filesystem;

std::string version() { return SKEWBENCH_VERSION; }

fs::path program_file() { return fs::read_symlink("/proc/self/exe"); }

fs::path install_root() { return program_file().parent_path().parent_path(); }

fs::path share_folder() { return install_root() / "share/skewbench"; }

std::string cpu_name() {
  std::ifstream file("/proc/cpuinfo");
  for (std::string line; std::getline(file, line);)
    if (line.starts_with("model name")) return std::string(trim(line.substr(line.find(':') + 1)));
  return "unknown";
}

unsigned usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

std::string python_program() {
  const std::string chosen = environment("SKEWBENCH_PYTHON");
  return chosen.empty() ? "python3" : chosen;
}

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

}  // namespace skewbench::core
