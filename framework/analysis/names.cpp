#include "analysis/names.hpp"

#include <algorithm>

namespace skewbench::analysis {
namespace {

// A name such as "mine[k=3]" follows that of its stem, unless it has been given one of its own.
std::string shown_with_stem(const core::Outline& outline, const std::string& name, const std::string& stem) {
  std::string own = shown_name(outline, name);
  if (own != name || stem.empty() || !name.starts_with(stem)) return own;
  return shown_name(outline, stem) + name.substr(stem.size());
}

}  // namespace

std::string shown_name(const core::Outline& outline, const std::string& name) {
  const auto found = std::ranges::find(outline.names, name, &core::Named::name);
  return found == outline.names.end() ? name : found->value;
}

std::string shown_name(const core::Outline& outline, const core::Part& part) {
  return shown_with_stem(outline, part.name, part.varied_of);
}

std::string shown_name(const core::Outline& outline, const core::MethodInfo& method) {
  if (method.name == method.classifier.name) return shown_name(outline, method.classifier);
  std::string own = shown_name(outline, method.name);
  if (own != method.name || own != method.sampler.name + '+' + method.classifier.name) return own;
  return shown_name(outline, method.sampler) + '+' + shown_name(outline, method.classifier);
}

std::string shown_name(const core::Outline& outline, const core::DatasetInfo& dataset) {
  return shown_with_stem(outline, dataset.name, dataset.altered_of);
}

}  // namespace skewbench::analysis
