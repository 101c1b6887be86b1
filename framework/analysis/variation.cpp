#include "analysis/variation.hpp"

namespace skewbench::analysis {
namespace {

const std::string& entry_of(const core::Part& part) { return part.varied_of.empty() ? part.name : part.varied_of; }

}  // namespace

std::vector<core::Named> varied_parameters(const core::Part& part) {
  if (part.varied.name.empty()) return {};
  return part.also_varied.name.empty() ? std::vector{part.varied} : std::vector{part.varied, part.also_varied};
}

std::string varied_value(const core::Part& part, const std::string& parameter) {
  if (part.varied.name == parameter) return part.varied.value;
  return part.also_varied.name == parameter ? part.also_varied.value : "";
}

core::MethodInfo without_varied(core::MethodInfo method, Side side, const std::string& parameter) {
  core::Part& part = method.*side;
  if (parameter.empty() ? part.varied_of.empty() : varied_value(part, parameter).empty()) return method;
  const core::Named& other = part.varied.name == parameter ? part.also_varied : part.varied;
  part.name = part.varied_of;
  if (!parameter.empty() && !other.name.empty()) part.name += '[' + other.name + '=' + other.value + ']';
  method.name = (method.sampler.plugin.empty() ? "" : method.sampler.name + '+') + method.classifier.name;
  return method;
}

Likeness::Likeness(const core::Outline& outline) : outline_(outline) {
  for (const core::MethodInfo& method : outline.methods)
    for (const std::size_t side : {0, 1})
      for (const auto& [name, value] : varied_parameters(method.*both_sides[side]))
        lists_[side][{(method.*both_sides[side]).varied_of, name}].insert(value);
}

bool Likeness::differ_in_shared(const core::Part& a, const core::Part& b, std::size_t side) const {
  return std::ranges::any_of(varied_parameters(a), [&](const core::Named& parameter) {
    const std::string other = varied_value(b, parameter.name);
    if (other.empty() || other == parameter.value) return false;
    const std::set<std::string>& theirs = lists_[side].at({b.varied_of, parameter.name});
    return std::ranges::any_of(lists_[side].at({a.varied_of, parameter.name}),
                               [&](const std::string& value) { return theirs.contains(value); });
  });
}

bool Likeness::operator()(std::size_t a, std::size_t b) const {
  const core::MethodInfo& one = outline_.methods[a];
  const core::MethodInfo& other = outline_.methods[b];
  if (entry_of(one.sampler) == entry_of(other.sampler) && entry_of(one.classifier) == entry_of(other.classifier))
    return true;
  return !differ_in_shared(one.sampler, other.sampler, 0) && !differ_in_shared(one.classifier, other.classifier, 1);
}

}  // namespace skewbench::analysis
