#include "study/study.hpp"

#include <algorithm>
#include <map>

#include "core/text.hpp"
#include "study/input/data_entry.hpp"
#include "study/input/names.hpp"
#include "study/input/node.hpp"
#include "study/input/published.hpp"
#include "study/methods/limits.hpp"
#include "study/methods/preset.hpp"

namespace skewbench::study {
namespace {

namespace fs = std::filesystem;

// Refuses a key that is neither a flag's nor among `keys`.
void check_keys(const Node& root, std::vector<std::string> keys) {
  for (const KeyFlag& flag : key_flags())
    if (const std::string key = core::split(flag.key, '.').front(); std::ranges::count(keys, key) == 0)
      keys.push_back(key);
  root.allow(keys);
  for (const Node& table : root.children)
    for (const Node& node : table.children)
      if ((table.key == "samplers" || table.key == "classifiers") && table.is_table() && !node.is_table() &&
          std::ranges::count(keys, node.key) > 0)
        throw core::Refusal("{}: {} has fallen among the {}. Move this line above the first [table].", node.place,
                            node.key, table.key);
}

std::string as_typed(const Request& request) {
  if (!request.file.empty() && request.data.empty() && request.flags.empty()) return request.text;
  const std::string line = (request.file.empty() ? "skewbench run" : "# Run with:") + as_words(request);
  return request.text + (request.text.empty() || request.text.ends_with('\n') ? "" : "\n") + line + '\n';
}

// A number with a unit, such as "10m" or "1.5 G".
double read_quantity(const Node& node, const std::map<std::string, double>& units, std::string_view examples) {
  const std::string text = core::lower(node.scalar());
  const std::size_t end = text.find_last_of("0123456789.") + 1;
  const std::optional<double> number = core::parse_number(text.substr(0, end));
  const auto unit = units.find(std::string(core::trim(text.substr(end))));
  if (!(number > 0) || unit == units.end() || *number * unit->second > 1e15)
    throw core::Refusal("{}: {} cannot be \"{}\". Give it as {}.", node.place, node.key, node.scalar(), examples);
  return *number * unit->second;
}

void read_tuning(const Node& node, tuning::Goal& goal) {
  node.allow({"folds", "metric", "on", "trials"});
  if (const Node* trials = node.member("trials")) goal.trials = trials->integer(1, INT32_MAX);
  if (const Node* folds = node.member("folds")) goal.folds = folds->integer(2, most_folds);
  if (const Node* on = node.member("on")) {
    goal.on_test = on->text() == "test";
    if (!goal.on_test && on->text() != "inner")
      throw core::Refusal(R"({}: on cannot be "{}". Give "inner" or "test".)", on->place, on->text());
  }
}

std::vector<stats::Metric> read_metrics(const Node& node, const tuning::Goal& goal) {
  std::vector<stats::Metric> metrics;
  for (const Node& item : node.items()) {
    const stats::Metric metric = item.parsed(stats::parse_metric);
    if (metric == stats::Metric::sweep_auc && !goal.on_test)
      throw core::Refusal(
          R"({}: sweep_auc needs test scores for every setting. Add tune = {{ on = "test" }}, or use auc.)",
          item.place);
    if (std::ranges::count(metrics, metric) == 0) metrics.push_back(metric);
  }
  if (metrics.empty()) throw core::Refusal("{}: metrics is empty. Name at least one.", node.place);
  return metrics;
}

// Failing tune.metric, it is the first of the metrics that can choose a setting and a threshold.
void read_tuning_metric(const Layers& layers, tuning::Goal& goal) {
  for (const Node& item : layers.items("metrics")) {
    const stats::Metric metric = item.parsed(stats::parse_metric);
    if (stats::one_sided(metric) || stats::input(metric) == stats::Input::sweep) continue;
    goal.metric = metric;
    break;
  }
  for (const Node* tune : layers.all("tune"))
    if (const Node* metric = tune->member("metric")) goal.metric = metric->parsed(stats::parse_tuning_metric);
}

void read_protocol(const Layers& layers, Study& study) {
  if (const Node* node = layers.last("seed")) study.seed = node->integer(0, INT64_MAX);
  if (const Node* node = layers.last("scale")) study.scale = node->parsed(core::parse_scale);
  for (const Node* node : layers.all("tune")) read_tuning(*node, study.tuning);
  if (const Node* node = layers.last("metrics")) study.metrics = read_metrics(*node, study.tuning);
  if (const Node* node = layers.last("timeout"))
    study.limits.call.emplace(read_quantity(
        *node, {{"", 1}, {"ms", 1e-3}, {"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}}, R"("30s", "10m" or "2h")"));
  if (const Node* node = layers.last("memory"))
    study.limits.memory = static_cast<std::uint64_t>(
        read_quantity(*node, {{"m", 0x1p20}, {"mb", 0x1p20}, {"g", 0x1p30}, {"gb", 0x1p30}}, R"("500M" or "4G")"));
}

// A preset's classifier gets a calibrator unasked where a metric needs probabilities and its scores are none.
void add_calibrators(const Node* how, Study& study) {
  for (Entry& entry : study.grid.classifiers) {
    if (entry.parameter("calibrate") != nullptr) continue;
    if (how != nullptr)
      entry = with_parameter(entry, *how);
    else if (study.metric_of_probabilities() && entry.as_shipped && !entry.method->log_odds &&
             !is_bridge(*entry.method))
      entry = with_parameter(entry, "calibrate", "sigmoid");
  }
}

void read_sets(const Layers& layers, Study& study) {
  std::set<std::string> names;
  for (const Node& item : layers.items("data")) {
    for (DataEntry& entry : read_data(item, layers, study.grid, study.notices)) {
      if (!names.insert(entry.source.name).second)
        throw core::Refusal(
            R"({}: two data sets are named "{}". Remove one, or list it as {{ file = "...", name = "..." }}.)",
            entry.place, entry.source.name);
      study.data.push_back(std::move(entry));
    }
  }
  if (names.empty())
    throw core::Refusal(
        R"({}:1: the study names no data. Add a line such as data = ["glass"] above the first [table].)",
        study.request.file.string());

  const std::vector<std::string> all(names.begin(), names.end());
  std::set<std::string> chosen;
  for (const Node& item : layers.items("datasets"))
    for (const std::size_t index : item.parsed([&](const std::string& one) {
           return core::matching({&one, 1}, all, "data set");
         }))
      chosen.insert(all[index]);
  if (!chosen.empty())
    std::erase_if(study.data, [&](const DataEntry& entry) { return !chosen.contains(entry.source.name); });
}

void vary_everywhere(const Node& list, Study& study) {
  vary(study.grid, list);
  for (DataEntry& data : study.data) {
    vary(data.grid, list);
    if (!std::ranges::equal(data.grid.samplers, study.grid.samplers, {}, &Entry::name, &Entry::name) ||
        !std::ranges::equal(data.grid.classifiers, study.grid.classifiers, {}, &Entry::name, &Entry::name))
      throw core::Refusal("{}: this data entry has its own values for {}, which is varied. Remove them.", data.place,
                          list.text());
  }
}

std::string read_control(const Node& node, const Study& study) {
  std::set<std::string> names;
  for (const Method& method : study.methods) {
    const auto [sampler, classifier] = study.grid.pairing(method);
    names.insert({method.name, sampler.name, classifier.name, sampler.unvaried(), classifier.unvaried()});
  }
  if (!names.contains(node.text()))
    throw core::Refusal("{}: the study has no method, sampler or classifier \"{}\". {}", node.place, node.text(),
                        core::suggest(node.text(), std::vector(names.begin(), names.end())));
  return node.text();
}

// The keys that change the report alone.
void read_reporting(const Layers& layers, Study& study) {
  const Request& request = study.request;
  study.name = "study";
  study.title = core::join(request.data, ", ");
  if (!request.file.empty() || study.data.size() == 1) {
    study.title = request.file.empty() ? study.data.front().source.name : request.file.stem().string();
    study.name = fs::path(study.title).filename();
  }
  if (const Node* node = layers.last("title")) study.title = node->text();
  if (const Node* node = layers.last("control")) study.control = read_control(*node, study);
  if (const Node* node = layers.last("rope")) {
    study.rope = core::parse_number(node->scalar()).value_or(-1);
    if (study.rope < 0)
      throw core::Refusal("{}: rope cannot be \"{}\". Give a number of at least 0, such as 0.01.", node->place,
                          node->scalar());
  }
  if (const Node* node = layers.last("published")) {
    study.files.push_back(node->folder / node->text());
    study.published = core::at(node->place, [&] { return read_published(study.files.back()); });
  }
}

}  // namespace

std::optional<stats::Metric> Study::metric_of_probabilities() const {
  for (const stats::Metric metric : metrics)
    if (stats::input(metric) == stats::Input::probabilities) return metric;
  return stats::input(tuning.metric) == stats::Input::probabilities ? std::optional(tuning.metric) : std::nullopt;
}

std::vector<const Entry*> Study::entries() const {
  std::vector<const Entry*> used;
  std::set<const Entry*> seen;
  for (const DataEntry& entry : data)
    for (const Method& method : methods)
      for (const Entry* side : {&entry.grid.samplers[method.sampler], &entry.grid.classifiers[method.classifier]})
        if (seen.insert(side).second) used.push_back(side);
  return used;
}

Study build_study(const Request& request, const host::Registry& registry) {
  Study study;
  study.request = request;
  study.text = as_typed(request);
  Node file = parse_toml(request.text, request.file);
  const Node flags = as_study(request);
  check_keys(file, {"data", "max_rows", "min_classes", "reuse"});
  // A file's choice of methods is a choice among its own entries.
  if (flags.member("samplers") != nullptr || flags.member("classifiers") != nullptr)
    std::erase_if(file.children, [](const Node& node) { return node.key == "methods"; });

  const Layers own{{&file, &flags}};
  const Preset preset = read_preset(own);
  check_keys(preset.study, {"max_rows", "min_classes"});
  const Layers layers{{&preset.study, &file, &flags}};
  for (const fs::path& path : {request.file, preset.file})
    if (!path.empty()) study.files.push_back(path);

  study.preset = preset.file.stem();
  read_protocol(layers, study);
  read_tuning_metric({{&preset.study}}, study.tuning);
  read_tuning_metric(own, study.tuning);
  study.metrics_given = own.last("metrics") != nullptr;
  if (!study.metrics_given && std::ranges::count(study.metrics, study.tuning.metric) == 0)
    study.metrics.push_back(study.tuning.metric);
  study.grid = join_entries(preset, own, registry, study.notices);
  add_calibrators(layers.last("calibrate"), study);
  read_sets(layers, study);
  for (const Node& list : layers.items("vary")) vary_everywhere(list, study);
  study.methods = preset_methods(preset, study.grid);
  for (const Node* list : own.all("methods")) study.methods = pick_methods(*list, study.methods, study.grid);
  read_limits(preset, own, study);
  read_reporting(layers, study);
  study.conditions = read_conditions(layers);
  study.names = read_names(preset.study, file, flags, study);
  for (const Node& folder : layers.items("reuse")) study.reuse.push_back(folder.folder / folder.text());
  return study;
}

}  // namespace skewbench::study
