#include "study/methods/demands.hpp"

namespace skewbench::study {

void announce_weights(Study& study) {
  for (DataEntry& entry : study.data) {
    if (entry.source.options.weights.empty()) continue;
    for (Entry& classifier : entry.grid.classifiers)
      for (pipeline::Recipe& recipe : classifier.settings) recipe.classifier.weighted = true;
  }
}

void demand_weights(const Study& study, const host::Code& code) {
  for (const DataEntry& entry : study.data) {
    if (entry.source.options.weights.empty()) continue;
    for (const Method& method : study.methods) {
      const Entry& classifier = entry.grid.classifiers[method.classifier];
      const host::Greeting& greeting = code.greeting(classifier.settings.front().classifier);
      if (!classifier.method->takes_weights || greeting.abilities.contains("class-weights-only"))
        throw core::Refusal(
            "{}: {} takes no weights for rows, and those of {} have them. Choose another classifier, or "
            "remove --weights.",
            classifier.place, classifier.method->name, entry.source.name);
    }
  }
}

void demand_classes(const Study& study, const DataEntry& entry, std::size_t classes) {
  if (classes == 2) return;
  const std::string& name = entry.source.name;
  for (const stats::Metric metric : study.metrics) stats::require_classes(metric, classes, name);
  stats::require_classes(study.tuning.metric, classes, name);
  if (study.tuning.recall)
    throw core::Refusal(
        "--recall needs two classes, and {} has {}. Remove it, or name a class with --positive in "
        "place of --multiclass.",
        name, classes);
  for (const Method& method : study.methods) {
    const Entry& classifier = entry.grid.classifiers[method.classifier];
    for (const pipeline::Recipe& recipe : classifier.settings) {
      if (recipe.weight && *recipe.weight != 1 && !recipe.decompose)
        throw core::Refusal(
            "{}: weight={} is that of the positives, so it needs two classes, and {} has {}. Give "
            "weight=balanced, or add decompose=ovr.",
            classifier.place, *recipe.weight, name, classes);
      if (recipe.threshold && *recipe.threshold != 0)
        throw core::Refusal(
            "{}: threshold={} needs two classes, and {} has {}. Give threshold=tuned, which learns an "
            "offset for each class.",
            classifier.place, *recipe.threshold, name, classes);
    }
  }
}

void ask_about_classes(const Study& study, const DataEntry& entry, const host::Code& code) {
  std::vector<std::pair<const host::Use*, std::string>> uses;
  for (std::size_t index = 0; index < entry.grid.classifiers.size(); ++index) {
    const Entry& classifier = entry.grid.classifiers[index];
    // A bridge would have to start its interpreter once more.
    if (!classifier.method->classes || is_bridge(*classifier.method)) continue;
    if (std::ranges::count(study.methods, index, &Method::classifier) == 0) continue;
    for (const pipeline::Recipe& recipe : classifier.settings)
      if (!recipe.decompose) uses.emplace_back(&recipe.classifier, classifier.place);
  }
  const auto ask = [&](std::size_t index) {
    const host::Use& use = *uses[index].first;
    code.start(use).takes_classes(use.settings);
    return std::string();
  };
  const std::vector<process::Reply> replies = process::isolate(uses.size(), ask, study.limits.starting());
  for (std::size_t index = 0; index < uses.size(); ++index)
    if (replies[index].status == core::Status::error)
      throw core::Refusal("{}: {}", uses[index].second, replies[index].text);
}

}  // namespace skewbench::study
