// The samplers of one classifier side by side, as a paper's tables and figures have them.
#pragma once

#include "report/phrases.hpp"

namespace skewbench::report {

struct Lineup {
  core::Part classifier;
  Indices methods{};                  // first those without a sampler: the classifier plain, weighted and so on
  std::vector<std::string> labels{};  // for each, what it adds to the classifier: "none", "weighted", "smote"

  const std::string& label(std::size_t method) const { return labels[place_of(methods, method)]; }
};

// One for each classifier that follows a sampler.
std::vector<Lineup> lineups(const Analysis& study);

}  // namespace skewbench::report
