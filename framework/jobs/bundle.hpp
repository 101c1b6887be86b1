// A zip with all that a reviewer needs to run some studies again.
#pragma once

#include <filesystem>

#include "store/store.hpp"
#include "study/plan.hpp"

namespace skewbench::jobs {

// A result folder, and the part of its results that the authors report.
struct Reported {
  std::filesystem::path folder;
  const store::Store& store;
  const store::Results& results;
};

// `flags` are those of `report` that choose that part, as shell words. Refuses a study whose own files have changed or
// gone since it ran.
std::string make_bundle(const std::vector<Reported>& folders, const std::string& flags, const study::Tell& tell);

}  // namespace skewbench::jobs
