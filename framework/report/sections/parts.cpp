// The samplers and classifiers of a study, with the values of their parameters.
#include "report/sections/sections.hpp"

namespace skewbench::report {
namespace {

struct Described {
  std::string name;
  std::string method;                // its plugin, or the class that a bridge stands for
  std::vector<std::string> clauses;  // "C in {1, 10}", "weight = balanced"
  std::vector<std::string> varying;  // the parameters that are set for each data set
  std::vector<std::string> defaults;
  std::string citation;
};

// The values of a varied parameter make one line, under the entry's own name.
Described describe_part(const Analysis& study, const core::Part& part, core::Part core::MethodInfo::*side) {
  Described one{part.varied_of.empty() ? part.name : part.varied_of,
                part.wraps.empty() ? part.plugin : part.wraps,
                {},
                {},
                {},
                part.citation};
  const char* side_name = side == &core::MethodInfo::sampler ? "sampler" : "classifier";
  for (const auto& [name, value] : part.parameters) {
    if (!part.wraps.empty() && name == part.plugin) continue;
    std::vector<std::string> values = core::split(value, '/');
    const bool tuned = contains(study.tuned, name) || contains(study.tuned, fmt::format("{}.{}", side_name, name));
    if (name == part.varied.name) {
      values.clear();
      for (const core::MethodInfo& other : study.outline.methods)
        if ((other.*side).varied_of == part.varied_of) add_once(values, (other.*side).varied.value);
      one.clauses.push_back(fmt::format("{} at each of {{{}}}", name, core::join(values, ", ")));
    } else if (value == per_dataset) {
      one.varying.push_back(name);
    } else {
      one.clauses.push_back(tuned && values.size() > 1 ? fmt::format("{} in {{{}}}", name, core::join(values, ", "))
                                                       : fmt::format("{} = {}", name, value));
    }
  }
  for (const auto& [name, value] : part.defaults) one.defaults.push_back(fmt::format("{} = {}", name, value));
  return one;
}

// "weighted-svm: as svm, with weight = balanced", where an earlier line has said the rest.
std::string part_text(const Described& one, std::span<const Described> earlier) {
  for (const Described& other : earlier) {
    auto more = where(one.clauses, [&](const std::string& clause) { return !contains(other.clauses, clause); });
    if (other.method != one.method || more.empty() || more.size() + other.clauses.size() != one.clauses.size() ||
        !one.varying.empty() || !other.varying.empty())
      continue;
    for (const std::string& clause : one.defaults)
      if (!contains(other.defaults, clause)) more.push_back(clause);
    return fmt::format("{}: as {}, with {}", one.name, other.name, core::join(more, ", "));
  }
  std::vector<std::string> settings = one.clauses;
  settings.insert(settings.end(), one.defaults.begin(), one.defaults.end());
  const std::string clauses = prose(
      {core::join(settings, ", "), one.varying.empty() ? "" : listed(one.varying) + " set for each data set"}, "; ");
  return prose({one.name, prose({one.method == one.name ? "" : one.method, clauses}, " with ")}, ": ");
}

}  // namespace

std::vector<PartLine> part_lines(const Analysis& study) {
  std::vector<PartLine> lines;
  std::vector<std::string> cited{""};
  for (const auto side : {&core::MethodInfo::sampler, &core::MethodInfo::classifier}) {
    std::vector<Described> earlier;
    for (const core::MethodInfo& method : study.outline.methods) {
      if ((method.*side).plugin.empty()) continue;
      Described one = describe_part(study, method.*side, side);
      if (std::ranges::count(earlier, one.name, &Described::name) > 0) continue;
      PartLine& line = lines.emplace_back(PartLine{part_text(one, earlier), {}});
      for (const std::string& citation : core::split(one.citation, '\n')) {
        if (!contains(cited, citation)) line.citations.push_back(citation);
        add_once(cited, citation);
      }
      earlier.push_back(std::move(one));
    }
  }
  return lines;
}

}  // namespace skewbench::report
