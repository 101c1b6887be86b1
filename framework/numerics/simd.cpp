#include <algorithm>
#include <cctype>
#include <cstdint>
#include <cstdlib>
#include <skewbench/numerics/simd.hpp>
#include <stdexcept>

#include "dispatch.hpp"

namespace skewbench::numerics {
namespace {

struct Level {
  std::string name;
  std::size_t index = 0;  // in a table made by HWY_EXPORT
};

std::string upper(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
  return result;
}

std::vector<Level> available() {
  std::vector<Level> levels;
  for (std::int64_t rest = hwy::SupportedTargets() & HWY_TARGETS; rest != 0; rest &= rest - 1) {
    const std::int64_t target = rest & -rest;
    hwy::ChosenTarget chosen;
    chosen.Update(target);
    levels.push_back({target >= HWY_EMU128 ? "SCALAR" : upper(hwy::TargetName(target)), chosen.GetIndex()});
  }
  return levels;
}

Level named(std::string_view name) {
  std::string known;
  for (const Level& level : available()) {
    if (name.empty() || level.name == upper(name)) return level;
    known += (known.empty() ? "" : ", ") + level.name;
  }
  throw std::runtime_error("this CPU has no SIMD level \"" + std::string(name) + "\". Set SKEWBENCH_SIMD to one of " +
                           known + ", or unset it.");
}

Level& active() {
  static Level level = [] {
    const char* name = std::getenv("SKEWBENCH_SIMD");
    return named(name != nullptr ? name : "");
  }();
  return level;
}

}  // namespace

std::vector<std::string> simd_levels() {
  std::vector<std::string> names;
  for (const Level& level : available()) names.push_back(level.name);
  return names;
}

std::string simd_level() { return active().name; }
void set_simd_level(std::string_view name) { active() = named(name); }
std::size_t dispatch_index() { return active().index; }

}  // namespace skewbench::numerics
