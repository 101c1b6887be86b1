// The methods that a study makes by giving a parameter several values.
#pragma once

#include <map>
#include <set>

#include "analysis/lists.hpp"
#include "core/outline.hpp"

namespace skewbench::analysis {

using Side = core::Part core::MethodInfo::*;
constexpr Side both_sides[]{&core::MethodInfo::sampler, &core::MethodInfo::classifier};

// None, one or two, each with its value here.
std::vector<core::Named> varied_parameters(const core::Part& part);

// Empty unless the part varies this parameter.
std::string varied_value(const core::Part& part, const std::string& parameter);

// The method under the name that it would have if this parameter were not varied; with no parameter, neither.
core::MethodInfo without_varied(core::MethodInfo method, Side side, const std::string& parameter);

// Which methods it is fair to test against each other. Two that vary the same parameter meet only at the same value,
// unless they differ in nothing else. Lists with no value in common are taken for different parameters.
class Likeness {
 public:
  explicit Likeness(const core::Outline& outline);

  bool operator()(std::size_t a, std::size_t b) const;

 private:
  bool differ_in_shared(const core::Part& a, const core::Part& b, std::size_t side) const;

  const core::Outline& outline_;
  std::map<std::pair<std::string, std::string>, std::set<std::string>> lists_[2];  // by side, entry and parameter
};

}  // namespace skewbench::analysis
