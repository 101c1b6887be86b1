// A zip with all that a reviewer needs to run a study again.
#pragma once

#include <filesystem>

#include "store/store.hpp"
#include "study/plan.hpp"

namespace skewbench::jobs {

// The part of the results that the authors report, and the flags of `report` that choose it, as shell words.
struct Reported {
  const store::Results& results;
  std::string flags;
};

// Refuses a study whose own files have changed or gone since it ran, naming its `folder`.
std::string make_bundle(const store::Store& store, const Reported& reported, const std::filesystem::path& folder,
                        const study::Tell& tell);

}  // namespace skewbench::jobs
