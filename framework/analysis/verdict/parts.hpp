// The questions that decide() asks.
#pragma once

#include "analysis/verdict.hpp"

namespace skewbench::analysis {

// Whether the method has a sampler that changed no row on the data sets that are ranked.
bool idle(const Analysis& study, std::size_t method);

// Those of the ranked data sets whose positives are the majority.
Indices mostly_positive(const Analysis& study);

ChanceTest test_chance(const Analysis& study, const Indices& datasets);
ResamplingAnswer judge_sampler(const Analysis& study, const Gains& gains, std::size_t method);
std::vector<ResamplingAnswer> judge_resampling(const Analysis& study);
std::optional<Pair> judge_ensembles(const Analysis& study);
std::optional<Inflation> find_inflation(const Analysis& study);
std::vector<Caution> find_cautions(const Analysis& study, bool has_best);

// `subject` is the method that the verdict is about.
std::vector<Caution> class_cautions(const Analysis& study, std::size_t subject);

}  // namespace skewbench::analysis
