// Which columns a saved model leans on: the fall in AUC when one is shuffled (Breiman 2001).
#pragma once

#include "jobs/intake.hpp"

namespace skewbench::jobs {

struct Importance {
  std::vector<std::string> features;  // one, or near copies that were shuffled together
  double mean = 0;
  double sd = 0;  // over the shuffles
};

struct Explanation {
  Applied applied;
  double auc = 0;                       // with nothing shuffled
  std::vector<Importance> importances;  // the largest first
};

// Told the present step, and the share of it that is done. Each step begins with 0.
using ShowProgress = std::function<void(std::string_view, double)>;

// Refuses rows of one class.
Explanation explain(const pipeline::LiveModel& live, data::SpecReader& reader, int shuffles, std::uint64_t seed,
                    const ShowProgress& show_progress);

// A line for each feature.
std::string to_csv(const Explanation& explanation);

// An SVG of the leading features.
std::string plot(const Explanation& explanation);

}  // namespace skewbench::jobs
