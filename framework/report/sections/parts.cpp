// The samplers and classifiers of a study, with the values of their parameters.
#include "analysis/variation.hpp"
#include "report/sections/sections.hpp"

namespace skewbench::report {
namespace {

// "C in {1, 10}" or "weight = balanced".
std::string parameter_clause(const Analysis& study, Side side, const core::Part& part, const core::Named& parameter) {
  const auto& [name, value] = parameter;
  if (!varied_value(part, name).empty()) {
    std::vector<std::string> values;
    for (const core::MethodInfo& other : study.outline.methods)
      if ((other.*side).varied_of == part.varied_of) add_once(values, varied_value(other.*side, name));
    return fmt::format("{} at each of {{{}}}", name, core::join(values, ", "));
  }
  if (value == per_dataset) return name + " set for each data set";
  const char* prefix = side == &core::MethodInfo::sampler ? "sampler." : "classifier.";
  const bool tuned = contains(study.tuned, name) || contains(study.tuned, prefix + name);
  if (tuned && contains(value, '/')) return fmt::format("{} in {{{}}}", name, replaced(value, "/", ", "));
  return name + " = " + value;
}

// Its plugin, or the class that a bridge stands for, with its settings and the defaults that are not yet `told`.
std::string part_text(const Analysis& study, Side side, const core::Part& part, const std::string& name,
                      std::set<std::string>& told) {
  std::vector<std::string> clauses;
  for (const core::Named& parameter : part.parameters)
    if (part.wraps.empty() || parameter.name != part.plugin)
      clauses.push_back(parameter_clause(study, side, part, parameter));
  const std::string& method = part.wraps.empty() ? part.plugin : part.wraps;
  for (const auto& [key, value] : part.defaults)
    if (told.insert(fmt::format("{} {} {}", method, key, value)).second)
      clauses.push_back(fmt::format("{} = {}", key, value));
  return prose({name, prose({only_if(method != name, method), core::join(clauses, ", ")}, " with ")}, ": ");
}

}  // namespace

std::vector<PartLine> part_lines(const Analysis& study) {
  std::vector<PartLine> lines;
  std::set<std::string> told;
  std::vector<std::string> cited{""};
  for (const Side side : both_sides) {
    std::vector<std::string> described;
    for (const core::MethodInfo& method : study.outline.methods) {
      const core::Part& part = method.*side;
      // The values of a varied parameter make one line, under the entry's own name.
      const std::string& name = part.varied_of.empty() ? part.name : part.varied_of;
      if (part.plugin.empty() || contains(described, name)) continue;
      described.push_back(name);
      const auto fresh =
          where(core::split(part.citation, '\n'), [&](const auto& one) { return !contains(cited, one); });
      cited.insert(cited.end(), fresh.begin(), fresh.end());
      lines.push_back({part_text(study, side, part, shown_name(study.outline, name), told), fresh});
    }
  }
  return lines;
}

}  // namespace skewbench::report
