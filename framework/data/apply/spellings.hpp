// What a program without Skewbench must know to read a feature as SpecReader does, as plain lists.
#pragma once

#include "data/apply/reader.hpp"

namespace skewbench::data {

// For each feature, texts that stand for its levels: the spec's own, or for hashed ones those that `training` has.
// Refuses a table that lacks a hashed level, and hashed levels without a table.
std::vector<Names> level_texts(const TableSpec& spec, SpecReader* training);

// The level or gap that each text stands for. Beside the texts it lists their usual other forms, such as NORTH, 1.0 and
// yes, and the usual words for a gap.
std::map<std::string, double> spellings(const TableSpec& spec, const FeatureSpec& feature, const Names& texts);

// The numbers that always stand for a gap.
std::vector<double> gap_codes(const TableSpec& spec, const FeatureSpec& feature);

// The training range, widened on each side by its own width, but not past 0.
struct Plausible {
  double lowest = -HUGE_VAL;
  double highest = HUGE_VAL;
};

inline Plausible plausible_range(const FeatureSpec& feature) {
  if (!feature.usual) return {};
  const double width = feature.usual->highest - feature.usual->lowest;
  const double lowest = feature.usual->lowest - width;
  return {feature.usual->lowest >= 0 ? std::max(lowest, 0.0) : lowest, feature.usual->highest + width};
}

// The numbers of up to 12 whole digits that stand for a gap outside that range.
std::vector<double> wild_codes();

}  // namespace skewbench::data
