// Named checks that a method keeps the promises which studies rely on.
#pragma once

#include "host/code.hpp"

namespace skewbench::host::checks {

// A method at one setting, and where it stands in a recipe.
struct Subject {
  std::string title;
  Description method;
  Settings settings;
  std::vector<Use> after{};  // the samplers whose rows it takes
  bool bagged = false;
};

// A warning is a failure that no study of two classes is likely to meet.
enum class Mark { passed, failed, skipped, warned };

struct Result {
  std::string name;
  std::string claim;
  Mark mark = Mark::passed;
  std::string explanation;  // empty for a pass
};

// Those that fit what the method declares. They run in another process, so a crash or a hang is a failure like another.
std::vector<Result> run_checks(const Subject& subject);

}  // namespace skewbench::host::checks
