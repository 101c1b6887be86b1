// One column under suspicion of a leak, and the tests of it. Each gives its evidence in words, or else nothing.
#pragma once

#include <cmath>

#include "data/audit/checks.hpp"
#include "formats/field.hpp"

namespace skewbench::data::audit {

inline constexpr double fewest_rare_rows = 8;
inline constexpr double nearly_all = 0.98;

struct Subject {
  const Excerpt& excerpt;
  const core::Column& column;
  const Ranked& ranked;

  double share(const ByClass& count, int label) const { return count[label] / excerpt.sizes[label]; }

  // Whether chance would seldom give so many rows the one label, in any of so many tries.
  bool is_significant(double rows, int label, double tries) const {
    return std::pow(excerpt.sizes[label] / total(excerpt.sizes), rows) * tries < 0.05;
  }

  std::string class_name(int label) const { return excerpt.contrast.name(label); }
};

// marks.cpp. Flags count together; `told` marks the columns that are a leak alone.
std::string find_mark(const Subject& subject, bool may_use_levels);
std::optional<core::Finding> find_flags(const Excerpt& excerpt, const std::vector<bool>& told);

// fillings.cpp
std::string find_fillings(const Subject& subject);

// derived.cpp
std::string find_sharp_cut(const Subject& subject);
std::string find_numbering(const Subject& subject);
std::string find_weights(const Subject& subject);

}  // namespace skewbench::data::audit
