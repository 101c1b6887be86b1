// Tells baselines from their parameters, since a study may call them anything.
#include <fmt/core.h>

#include "analysis/comparison.hpp"
#include "core/text.hpp"

namespace skewbench::analysis {
namespace {

// Equal for classifiers that differ only in weight and threshold.
struct Identity {
  std::string plugin;
  std::vector<std::string> parameters;
  std::string entry;  // its name in the study, if its values vary by data set and so cannot be compared
};

Identity identity(const core::Part& classifier) {
  // A bridge takes the method that it runs in a parameter of its own name.
  Identity result{classifier.plugin + ' ' + parameter(classifier, classifier.plugin, ""), {}, {}};
  for (const auto& [name, value] : classifier.parameters) {
    if (name == "weight" || name == "threshold") continue;
    result.parameters.push_back(fmt::format("{}={}", name, value));
    if (value == per_dataset) result.entry = classifier.name;
  }
  std::ranges::sort(result.parameters);
  return result;
}

// The place of the classifier's family, or the end. One with a weight or threshold that equals none joins the only
// family with its parameters, or else the only one with its plugin.
std::size_t find_family(const std::vector<Identity>& known, const Identity& own, bool corrected) {
  for (int strictness = 2; strictness >= (corrected ? 0 : 2); --strictness) {
    const auto alike = [&](const Identity& other) {
      return other.plugin == own.plugin && (strictness < 1 || other.parameters == own.parameters) &&
             (strictness < 2 || other.entry == own.entry);
    };
    if (std::ranges::count_if(known, alike) == 1) return std::ranges::find_if(known, alike) - known.begin();
  }
  return known.size();
}

}  // namespace

Correction correction(const core::Part& classifier) {
  using enum Correction::Threshold;
  const bool weights = core::parse_number(parameter(classifier, "weight", "1")) != 1;
  const std::string threshold = parameter(classifier, "threshold", "0");
  if (const std::optional<double> fixed = core::parse_number(threshold)) return {weights, fixed == 0 ? none : moved};
  return {weights, threshold == per_dataset ? varying : tuned};
}

bool same_parameters(const core::Part& a, const core::Part& b) {
  return identity(a).parameters == identity(b).parameters;
}

std::vector<Family> families(const core::Outline& outline) {
  std::vector<Family> all;
  std::vector<Identity> known;
  // Uncorrected classifiers come first, and name the families.
  for (const bool corrected : {false, true}) {
    for (std::size_t method = 0; method < outline.methods.size(); ++method) {
      const core::MethodInfo& info = outline.methods[method];
      if (!correction(info.classifier) == corrected) continue;
      Identity own = identity(info.classifier);
      const std::size_t place = find_family(known, own, corrected);
      if (place == known.size()) {
        known.push_back(std::move(own));
        all.emplace_back().name = info.classifier.name;
      }
      Family& family = all[place];
      family.members.insert(std::ranges::upper_bound(family.members, method), method);
      (has_sampler(info) ? family.sampled : family.baselines).push_back(method);
    }
  }
  return all;
}

}  // namespace skewbench::analysis
