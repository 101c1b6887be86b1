// The places of the author's files in a bundle.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace skewbench::jobs {

// Files under the folder that the study was run in keep their place, and the others go to numbered folders, which show
// nothing of the author's machine.
class Places {
 public:
  explicit Places(const std::filesystem::path& root) : moved_{{root, "."}} {}

  std::filesystem::path of(const std::filesystem::path& file);

  // A text whose paths start at the folder of `file`, with each path leading to its new place.
  std::string rewrite(std::string_view text, const std::filesystem::path& file);

 private:
  std::vector<std::pair<std::filesystem::path, std::filesystem::path>> moved_;  // each old folder ends with a slash
};

}  // namespace skewbench::jobs
