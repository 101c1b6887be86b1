#include "study/methods/grid.hpp"

#include <algorithm>

#include "core/random.hpp"
#include "core/text.hpp"
#include "study/spec.hpp"

namespace skewbench::study {
namespace {

constexpr std::size_t most_settings = 1'000'000;

std::vector<Node> read_specs(host::Kind kind, const Node& list, const host::Registry& registry) {
  std::vector<Node> tables;
  std::multiset<std::string> names;
  for (const Node& spec : list.items()) {
    tables.push_back(parse_spec(kind, spec.text(), spec.place, registry));
    tables.back().folder = spec.folder;
    names.insert(tables.back().key);
  }
  for (std::size_t i = 0; i < tables.size(); ++i)
    if (names.count(tables[i].key) > 1) rename_entry(tables[i], list.items()[i].text(), kind, registry);
  return tables;
}

std::vector<Entry> one_for_each_value(const Entry& entry, const WrittenParameter& list) {
  if (std::ranges::count(entry.varied, list.name, &core::Named::name) > 0)
    throw core::Refusal("{}.{} is varied twice. Name it once.", entry.unvaried(), list.name);
  if (entry.varied.size() == 2)
    throw core::Refusal("this is a third list of {}, and a heat map shows two. Vary two, and tune or fix the others.",
                        entry.unvaried());
  std::vector<Entry> entries;
  for (const Node& value : list.values) {
    Entry& one =
        entries.emplace_back(with_parameter(entry, {Node::Type::array, list.name, list.place, {}, "", {value}}));
    one.varied_of = entry.unvaried();
    one.varied.push_back({list.name, value.shown()});
    std::vector<std::string> values;
    values.reserve(one.varied.size());
    for (const auto& [name, text] : one.varied) values.push_back(fmt::format("{}={}", name, text));
    one.name = fmt::format("{}[{}]", one.varied_of, core::join(values, ","));
  }
  return entries;
}

std::string method_title(const std::string& sampler, const std::string& classifier) {
  return sampler == "none" ? classifier : sampler + '+' + classifier;
}

}  // namespace

std::vector<core::WrittenList> Pairing::lists() const {
  std::vector<core::WrittenList> all;
  const auto add = [&](const Entry& entry, const Entry& other, const std::string& prefix) {
    for (core::WrittenList& list : entry.lists())
      all.push_back({(other.parameter(list.name) != nullptr ? prefix : "") + list.name, std::move(list.values)});
  };
  add(sampler, classifier, "sampler.");
  add(classifier, sampler, "classifier.");
  return all;
}

pipeline::Recipe Pairing::recipe(std::uint32_t setting) const {
  pipeline::Recipe whole = classifier.settings[setting % classifier.settings.size()];
  whole.samplers = sampler.settings[setting / classifier.settings.size()].samplers;
  return whole;
}

tuning::Contender Pairing::candidate(std::uint32_t setting) const {
  const pipeline::Recipe& half = classifier.settings[setting % classifier.settings.size()];
  return {setting, half.threshold, half.calibration};
}

std::vector<tuning::Contender> Pairing::candidates(const tuning::Goal& goal, std::uint64_t seed) const {
  // Floyd's sample. It depends on the number of settings alone, so methods with the same lists try the same ones.
  std::vector<bool> drawn(settings());
  core::Random random(seed);
  for (std::size_t last = drawn.size() - tried(goal); last < drawn.size(); ++last) {
    const std::size_t pick = random.index(last + 1);
    drawn[drawn[pick] ? last : pick] = true;
  }
  std::vector<tuning::Contender> all;
  all.reserve(tried(goal));
  for (const std::uint32_t s : sampler.order)
    for (const std::uint32_t c : classifier.order)
      if (const std::size_t setting = s * classifier.settings.size() + c; drawn[setting])
        all.push_back(candidate(setting));
  return all;
}

bool Pairing::tunes(const tuning::Goal& goal) const {
  return (tried(goal) > 1 && !goal.on_test) ||
         std::ranges::any_of(classifier.settings, [](const pipeline::Recipe& half) {
           return tuning::Contender{0, half.threshold, half.calibration}.learns();
         });
}

std::vector<Entry*> Grid::entries() {
  std::vector<Entry*> all;
  all.reserve(samplers.size() + classifiers.size());
  for (Entry& entry : samplers) all.push_back(&entry);
  for (Entry& entry : classifiers) all.push_back(&entry);
  return all;
}

Pairing Grid::pairing(const Method& method) const {
  const Pairing pair{samplers[method.sampler], classifiers[method.classifier]};
  if (pair.settings() > most_settings)
    throw core::Refusal("{}: the lists of {} span {} settings, and the limit is {}. Shorten them.",
                        pair.classifier.place, method.name, pair.settings(), most_settings);
  return pair;
}

std::vector<Entry> read_entries(host::Kind kind, const Node& node, const host::Registry& registry) {
  std::vector<Entry> entries;
  for (const Node& table : node.is_table() ? node.children : read_specs(kind, node, registry))
    entries.push_back(make_entry(kind, table, registry));
  return entries;
}

void vary(Grid& grid, const Node& list) {
  const std::string wanted = list.text();
  std::vector<std::string> written;
  for (std::vector<Entry>* entries : {&grid.samplers, &grid.classifiers}) {
    std::vector<Entry> result;
    for (const Entry& entry : *entries) {
      std::vector<Entry> each{entry};
      for (const WrittenParameter& parameter : entry.parameters)
        if (written.emplace_back(entry.unvaried() + '.' + parameter.name) == wanted)
          each = core::at(list.place, [&] { return one_for_each_value(entry, parameter); });
      std::ranges::move(each, std::back_inserter(result));
    }
    *entries = std::move(result);
    if (std::ranges::count(written, wanted) > 0) return;
  }
  std::ranges::sort(written);
  written.erase(std::ranges::unique(written).begin(), written.end());
  throw core::Refusal(
      "{}: the study has no list \"{}\" to vary. Write one, as in --sampler smote:k=3/5/7 --vary smote.k. {}",
      list.place, wanted, written.empty() ? "" : core::suggest(wanted, written));
}

std::vector<Method> all_methods(const Grid& grid) {
  std::vector<Method> methods;
  for (std::size_t c = 0; c < grid.classifiers.size(); ++c) {
    for (std::size_t s = 0; s < grid.samplers.size(); ++s) {
      const Entry& sampler = grid.samplers[s];
      const Entry& classifier = grid.classifiers[c];
      const std::string name = method_title(sampler.name, classifier.name);
      if (std::ranges::count(methods, name, &Method::name) > 0)
        throw core::Refusal("{}: two methods would be named {}. Remove one, or give it a name of its own with use.",
                            classifier.place, name);
      methods.push_back({name, s, c, method_title(sampler.unvaried(), classifier.unvaried())});
    }
  }
  return methods;
}

std::vector<Method> pick_methods(const Node& list, const std::vector<Method>& chosen, const Grid& grid) {
  const std::vector<Method> all = all_methods(grid);
  std::vector<Method> picked;
  for (const Node& item : list.items()) {
    const std::string pattern = item.text().substr(item.text().starts_with("none+") ? 5 : 0);
    const auto fits = [&](const Method& method) {
      return core::matches(pattern, method.name) || core::matches(pattern, method.unvaried);
    };
    if (std::ranges::none_of(all, fits))
      throw core::Refusal("{}: the grid of samplers and classifiers has no method \"{}\". {}", item.place, pattern,
                          core::suggest(pattern, core::names_of(all)));
    for (const Method& method : std::ranges::any_of(chosen, fits) ? chosen : all)
      if (fits(method) && std::ranges::count(picked, method.name, &Method::name) == 0) picked.push_back(method);
  }
  if (picked.empty()) throw core::Refusal("{}: methods is empty. Name at least one, or remove the key.", list.place);
  return picked;
}

}  // namespace skewbench::study
