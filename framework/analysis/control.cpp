// Which methods a control stands for, and which others each of them meets.
#include "analysis/comparison.hpp"
#include "analysis/variation.hpp"
#include "core/error.hpp"
#include "core/text.hpp"

namespace skewbench::analysis {
namespace {

// With and without the value of a varied parameter: "mine[strength=0.5]" and "mine".
std::vector<std::string> part_names(const core::Part& part) {
  return part.varied_of.empty() ? std::vector{part.name} : std::vector{part.name, part.varied_of};
}

std::vector<std::string> control_names(const core::MethodInfo& method, Control::Kind kind) {
  if (kind != Control::Kind::method)
    return part_names(kind == Control::Kind::sampler ? method.sampler : method.classifier);
  std::vector<std::string> names{method.name};
  for (const std::string& sampler : part_names(method.sampler))
    for (const std::string& classifier : part_names(method.classifier))
      add_once(names, has_sampler(method) ? fmt::format("{}+{}", sampler, classifier) : classifier);
  return names;
}

constexpr Control::Kind control_kinds[]{Control::Kind::method, Control::Kind::sampler, Control::Kind::classifier};

// A sampler meets the other samplers of its classifier, and that classifier's baselines.
bool meets(const core::Outline& outline, const Family& family, Control::Kind kind, std::size_t ours,
           std::size_t other) {
  const core::MethodInfo& a = outline.methods[ours];
  const core::MethodInfo& b = outline.methods[other];
  if (kind == Control::Kind::classifier) return a.sampler.name == b.sampler.name;
  return kind == Control::Kind::method || a.classifier.name == b.classifier.name ||
         (!has_sampler(b) && contains(family.members, other));
}

}  // namespace

Control find_control(const core::Outline& outline) {
  if (outline.control.empty()) return {};
  const Indices all = up_to(outline.methods.size());
  const std::vector<Family> kin = families(outline);
  const Likeness alike(outline);
  for (const Control::Kind kind : control_kinds) {
    const Indices ours =
        where(all, [&](auto one) { return contains(control_names(outline.methods[one], kind), outline.control); });
    if (ours.empty()) continue;
    Control control{kind, {}};
    for (const std::size_t method : ours) {
      const Family& family =
          *std::ranges::find_if(kin, [&](const Family& one) { return contains(one.members, method); });
      const auto rival = [&](auto other) {
        return !contains(ours, other) && meets(outline, family, kind, method, other) && alike(method, other);
      };
      control.entrants.push_back({method, where(all, rival)});
    }
    return control;
  }
  return {};
}

ControlTally::ControlTally(std::span<const ControlTests> entrants) {
  for (const ControlTests& tests : entrants) {
    comparisons += tests.pairs.size();
    for (const Pair& pair : tests.pairs) add(pair);
    for (const auto [better, equal, worse] : tests.chances) {
      surely_better += better >= 1 - alpha ? 1 : 0;
      surely_equal += equal >= 1 - alpha ? 1 : 0;
      surely_worse += worse >= 1 - alpha ? 1 : 0;
    }
  }
}

void require_control(const core::Outline& outline) {
  if (outline.control.empty() || !find_control(outline).entrants.empty()) return;
  std::vector<std::string> names;
  for (const Control::Kind kind : control_kinds)
    for (const core::MethodInfo& method : outline.methods)
      for (const std::string& name : control_names(method, kind)) add_once(names, name);
  throw core::Refusal("the control \"{}\" is no method, sampler or classifier of this report. {}", outline.control,
                      core::suggest(outline.control, names));
}

}  // namespace skewbench::analysis
