// Any bytes are either a study or refused.
#include <cmath>

#include "core/error.hpp"
#include "study/study.hpp"

namespace skewbench {
namespace {

host::Description describe(host::Kind kind, const char* name,
                           std::initializer_list<std::pair<const char*, host::Type>> parameters) {
  host::Description method;
  method.kind = kind;
  method.name = name;
  method.takes_weights = kind == host::Kind::classifier;
  method.takes_undeclared = method.name == "python";
  for (const auto& [key, type] : parameters) {
    host::Parameter& parameter = method.parameters.emplace_back();
    parameter.name = key;
    parameter.type = type;
    parameter.highest = HUGE_VAL;
    parameter.fallback = type == host::Type::rate ? "1:1" : type == host::Type::flag ? "true" : "1";
  }
  return method;
}

// Methods with each type of parameter, so that no plugin need be built.
host::Registry make_registry() {
  using enum host::Type;
  using enum host::Kind;
  host::Registry registry;
  registry.methods = {describe(sampler, "none", {}), describe(sampler, "smote", {{"rate", rate}, {"k", integer}}),
                      describe(classifier, "python", {{"python", text}}),
                      describe(classifier, "svm", {{"C", real}, {"width", real}, {"shrink", flag}})};
  return registry;
}

}  // namespace
}  // namespace skewbench

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  using namespace skewbench;
  static const host::Registry registry = make_registry();
  // A study names files. These marks, even as escapes, could lead out of its folder.
  const std::string_view text(bytes, size);
  for (const std::string_view mark : {"/", "\\u", "\\U"})
    if (text.find(mark) != std::string_view::npos) return -1;
  try {
    study::build_study({"/nonexistent/study.toml", std::string(text)}, registry);
  } catch (const core::Refusal&) {
    return 0;
  }
  return 0;
}
