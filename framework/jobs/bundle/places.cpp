#include "jobs/bundle/places.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace skewbench::jobs {

namespace fs = std::filesystem;

fs::path Places::of(const fs::path& file) {
  const fs::path folder = file.parent_path() / "";
  for (const auto& [old, now] : moved_)
    if (folder.string().starts_with(old.string())) return (now / file.lexically_relative(old)).lexically_normal();
  return moved_.emplace_back(folder, fmt::format("files/{}", moved_.size())).second / file.filename();
}

std::string Places::rewrite(std::string_view text, const fs::path& file) {
  const fs::path start = fs::path(".") / of(file).parent_path();
  std::map<std::string, std::string, std::greater<>> spellings;  // of two with one beginning, the longer is first
  for (const auto& [old, now] : moved_) {
    const fs::path way = (fs::path(".") / now).lexically_normal().lexically_relative(start.lexically_normal());
    const std::string ahead = way == "." ? "" : (way / "").string();
    if (old != old.root_path()) spellings[old] = ahead;
    if (const fs::path relative = old.lexically_relative(file.parent_path()); *relative.begin() == "..")
      spellings[relative / ""] = ahead;
  }
  std::string result;
  while (!text.empty()) {
    const bool begins = result.empty() || std::string_view("\"'= ,").find(result.back()) != std::string_view::npos;
    const auto found =
        std::ranges::find_if(spellings, [&](const auto& pair) { return begins && text.starts_with(pair.first); });
    result += found != spellings.end() ? found->second : text.substr(0, 1);
    text.remove_prefix(found != spellings.end() ? found->first.size() : 1);
  }
  return result;
}

}  // namespace skewbench::jobs
