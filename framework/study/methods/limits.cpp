#include "study/methods/limits.hpp"

#include "core/text.hpp"

namespace skewbench::study {
namespace {

// Those that the user's `methods` or `control` name, for each pattern.
std::vector<std::vector<Method*>> asked_for(const Layers& own, std::span<Method> methods) {
  std::vector<std::vector<Method*>> lists;
  for (const char* key : {"methods", "control"}) {
    for (const Node& item : own.items(key)) {
      lists.emplace_back();
      for (Method& method : methods)
        if (core::matches(item.text(), method.name) || core::matches(item.text(), method.unvaried))
          lists.back().push_back(&method);
    }
  }
  return lists;
}

// `is_own` tells the methods that a preset's limit does not hold for.
void read_limit(const char* key, std::size_t Method::*limit, const Preset& preset, const Layers& own, Study& study,
                const auto& is_own) {
  const std::size_t none = Method().*limit;
  const auto apply = [&](const Node* limits) {
    if (limits == nullptr) return;
    for (const Node& one : limits->members())
      for (Method& method : study.methods)
        if (core::matches(one.key, method.unvaried)) method.*limit = one.integer(1, INT64_MAX);
  };
  apply(preset.study.member(key));
  for (Method& method : study.methods)
    if (is_own(method)) method.*limit = none;
  for (const std::vector<Method*>& asked : asked_for(own, study.methods)) {
    if (std::ranges::any_of(asked, [&](const Method* method) { return method->*limit == none; })) continue;
    for (Method* method : asked) method->*limit = none;
  }
  apply(own.last(key));
}

// Any other method that takes no weights is refused later.
void drop_unweighted(Study& study) {
  const auto is_weighted = [](const DataEntry& entry) { return !entry.source.options.weights.empty(); };
  const auto sits_out = [&](const Method& method) {
    const Entry& classifier = study.grid.classifiers[method.classifier];
    return classifier.as_shipped && !classifier.method->takes_weights;
  };
  if (std::ranges::none_of(study.data, is_weighted) || std::ranges::all_of(study.methods, sits_out)) return;
  std::vector<std::string> names;
  for (const Method& method : study.methods)
    if (sits_out(method)) names.push_back(method.name);
  if (std::erase_if(study.methods, sits_out) > 0)
    study.notices.push_back(
        fmt::format("notice: These methods are left out, since they take no weights: {}.", core::join(names, ", ")));
}

}  // namespace

void read_limits(const Preset& preset, const Layers& own, Study& study) {
  const Grid& grid = study.grid;
  read_limit("max_rows", &Method::max_rows, preset, own, study,
             [&](const Method& method) { return !grid.classifiers[method.classifier].as_shipped; });
  read_limit("min_classes", &Method::min_classes, preset, own, study,
             [&](const Method& method) { return !grid.samplers[method.sampler].as_shipped; });
  drop_unweighted(study);
}

}  // namespace skewbench::study
