#include "study/entry.hpp"

#include <algorithm>
#include <numeric>

#include "core/error.hpp"
#include "core/text.hpp"

namespace skewbench::study {
namespace {

constexpr std::size_t most_settings = 100'000;

std::optional<double> parse_weight(const host::Description& method, const std::string& text) {
  if (!method.takes_weights)
    throw core::Refusal("{} takes no weights. Remove weight, or use a sampler or threshold=tuned.", method.name);
  if (text == "balanced") return std::nullopt;
  if (const auto number = core::parse_number(text); number > 0) return number;
  throw core::Refusal(R"(weight cannot be "{}". Give a number above 0, or "balanced".)", text);
}

std::optional<double> parse_threshold(const std::string& text) {
  if (text == "tuned") return std::nullopt;
  if (const auto number = core::parse_number(text)) return number;
  throw core::Refusal(R"(threshold cannot be "{}". Give a number, or "tuned".)", text);
}

// Which value of each parameter a setting takes.
std::vector<std::size_t> digits(const Entry& entry, std::size_t setting) {
  std::vector<std::size_t> chosen(entry.parameters.size());
  for (std::size_t p = chosen.size(); p-- > 0;) {
    chosen[p] = setting % entry.parameters[p].values.size();
    setting /= entry.parameters[p].values.size();
  }
  return chosen;
}

host::Settings make_settings(const Entry& entry, const std::vector<std::size_t>& chosen, const std::string& folder) {
  const host::Description& method = entry.method.value();
  const bool classifier = method.kind == host::Kind::classifier;
  host::Settings settings;
  std::vector<host::Value> given;
  for (std::size_t p = 0; p < chosen.size(); ++p) {
    const WrittenParameter& parameter = entry.parameters[p];
    const WrittenValue& value = parameter.values[chosen[p]];
    core::at(parameter.place, [&] {
      if (classifier && parameter.name == "weight")
        settings.weight = parse_weight(method, value.text);
      else if (classifier && parameter.name == "threshold")
        settings.threshold = parse_threshold(value.text);
      else
        given.push_back(host::parse_value(method, parameter.name,
                                          method.parameter(parameter.name) != nullptr ? value.text : value.json));
    });
  }
  settings.values = core::at(entry.place, [&] { return host::complete(method, given).values; });
  settings.folder = folder;
  return settings;
}

std::vector<std::uint32_t> sharing_order(const Entry& entry) {
  const auto rank = [&](std::size_t p) {
    const std::vector<host::Parameter>& declared = entry.method->parameters;
    return std::ranges::find(declared, entry.parameters[p].name, &host::Parameter::name) - declared.begin();
  };
  std::vector<std::size_t> by_declaration(entry.parameters.size());
  std::iota(by_declaration.begin(), by_declaration.end(), 0);
  std::ranges::stable_sort(by_declaration, {}, rank);

  std::vector<std::uint32_t> order(entry.settings.size());
  for (std::uint32_t setting = 0; setting < order.size(); ++setting) {
    const std::vector<std::size_t> chosen = digits(entry, setting);
    std::size_t place = 0;
    for (const std::size_t p : by_declaration) place = place * entry.parameters[p].values.size() + chosen[p];
    order[place] = setting;
  }
  return order;
}

void expand(Entry& entry, const std::string& folder) {
  std::size_t count = 1;
  for (const WrittenParameter& parameter : entry.parameters) {
    if (!entry.method)
      throw core::Refusal("{}: the sampler none has no parameters. Remove {}.", parameter.place, parameter.name);
    if (parameter.values.empty())
      throw core::Refusal("{}: the list for {} is empty. Give at least one value.", parameter.place, parameter.name);
    count *= parameter.values.size();
    if (count > most_settings)
      throw core::Refusal("{}: the lists of {} span more than {} settings. Shorten them.", entry.place, entry.name,
                          most_settings);
  }
  entry.settings.assign(count, {});
  for (std::size_t setting = 0; entry.method && setting < count; ++setting)
    entry.settings[setting] = make_settings(entry, digits(entry, setting), folder);
  entry.order = sharing_order(entry);
}

}  // namespace

bool is_bridge(const host::Description& method) {
  return method.takes_undeclared && method.parameter(method.name) != nullptr;
}

std::string method_name(host::Kind kind, const WrittenEntry& written, const host::Registry& registry) {
  const auto use = std::ranges::find(written.parameters, "use", &WrittenParameter::name);
  if (use != written.parameters.end()) {
    if (use->values.size() != 1) throw core::Refusal("use takes the name of one method. Write an entry for each.");
    return use->values.front().text;
  }
  for (const WrittenParameter& parameter : written.parameters) {
    const host::Description* bridge = registry.find(kind, parameter.name);
    if (bridge != nullptr && is_bridge(*bridge)) return bridge->name;
  }
  return written.name;
}

Entry make_entry(host::Kind kind, const WrittenEntry& written, const host::Registry& registry,
                 const std::string& folder) {
  Entry entry{written.name, written.place, std::nullopt, written.parameters, {}, {}};
  std::erase_if(entry.parameters, [](const WrittenParameter& parameter) { return parameter.name == "use"; });
  core::at(written.place, [&] {
    if (core::trim(written.name).empty() || core::printable(written.name) != written.name)
      throw core::Refusal("this {} needs a name of printable characters.", host::name(kind));
    const std::string name = method_name(kind, written, registry);
    if (kind == host::Kind::sampler && name == "none") return;
    if (kind == host::Kind::sampler && written.name == "none")
      throw core::Refusal("the name none stands for no sampler. Give this entry another name.");
    entry.method = registry.get(kind, name);
  });
  expand(entry, folder);
  return entry;
}

Entry with_parameter(Entry entry, const WrittenParameter& parameter) {
  const auto old = std::ranges::find(entry.parameters, parameter.name, &WrittenParameter::name);
  if (old != entry.parameters.end())
    *old = parameter;
  else
    entry.parameters.push_back(parameter);
  const std::string folder = entry.settings.front().folder;
  expand(entry, folder);
  return entry;
}

}  // namespace skewbench::study
