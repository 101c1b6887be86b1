// Tells baselines from their parameters, since a study may call them anything.
#include <algorithm>

#include "core/text.hpp"
#include "report/comparison.hpp"

namespace skewbench::report {
namespace {

// The value of a parameter, or nothing if that is the same as leaving it out.
std::string setting(const store::Part& part, std::string_view name, double neutral) {
  const auto found = std::ranges::find(part.parameters, name, &store::Named::name);
  return found == part.parameters.end() || core::parse_number(found->value) == neutral ? "" : found->value;
}

// Equal for classifiers that differ only in weight and threshold.
std::vector<std::string> identity(const store::Part& classifier) {
  std::vector<std::string> key;
  for (const store::Named& parameter : classifier.parameters)
    if (parameter.name != "weight" && parameter.name != "threshold")
      key.push_back(parameter.name + '=' + parameter.value);
  std::ranges::sort(key);
  // A bridge takes the method that it runs in a parameter of its own name.
  key.push_back(classifier.plugin + ' ' + setting(classifier, classifier.plugin, 0));
  return key;
}

}  // namespace

std::string correction(const store::Part& classifier) {
  std::vector<std::string> parts;
  if (!setting(classifier, "weight", 1).empty()) parts.emplace_back("class weights");
  if (const std::string threshold = setting(classifier, "threshold", 0); !threshold.empty())
    parts.emplace_back(core::parse_number(threshold) ? "a moved threshold" : "a tuned threshold");
  return core::join(parts, " and ");
}

std::vector<Family> families(const store::Outline& outline) {
  std::vector<Family> all;
  std::vector<std::vector<std::string>> keys;
  // Uncorrected classifiers come first, and name the families. A corrected one whose other parameters match none of
  // them joins the family of its plugin, if there is just one.
  for (const bool corrected : {false, true}) {
    for (std::size_t method = 0; method < outline.methods.size(); ++method) {
      const store::MethodInfo& info = outline.methods[method];
      if (correction(info.classifier).empty() == corrected) continue;
      const std::vector<std::string> key = identity(info.classifier);
      const auto same_plugin = [&](const std::vector<std::string>& other) { return other.back() == key.back(); };
      auto found = std::ranges::find(keys, key);
      if (found == keys.end() && corrected && std::ranges::count_if(keys, same_plugin) == 1)
        found = std::ranges::find_if(keys, same_plugin);
      if (found == keys.end()) {
        found = keys.insert(found, key);
        all.emplace_back().name = info.classifier.name;
      }
      Family& family = all[found - keys.begin()];
      family.members.insert(std::ranges::upper_bound(family.members, method), method);
      const bool sampled = !info.sampler.plugin.empty();
      if (sampled && !corrected) family.sampled.push_back(method);
      if (!sampled && corrected) family.corrected.push_back(method);
      if (!sampled && !corrected && !family.plain) family.plain = method;
    }
  }
  return all;
}

}  // namespace skewbench::report
