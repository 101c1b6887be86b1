#include "study/methods/recipes.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/text.hpp"

namespace skewbench::study {
namespace {

constexpr double most_bags = 10'000;

// False for a value that the parameter cannot take. The step that it belongs to is the recipe's last.
bool apply(std::string_view name, const std::string& text, pipeline::Recipe& recipe) {
  const std::optional<double> number = core::parse_number(text);
  if (name == "weight") {
    recipe.weight = number;
    return number > 0 || text == "balanced";
  }
  if (name == "threshold") {
    recipe.threshold = number;
    return number || text == "tuned";
  }
  if (name == "bags") {
    recipe.bags = static_cast<std::uint32_t>(std::clamp(number.value_or(0), 0.0, most_bags));
    return number == recipe.bags;
  }
  if (name == "calibrate") {
    using enum stats::Calibration;
    recipe.calibration = text == "sigmoid" ? sigmoid : text == "isotonic" ? isotonic : none;
    return recipe.calibration != none || text == "none";
  }
  recipe.samplers.back().skip_on_error = text == "skip";
  return text == "skip" || text == "fail";
}

host::Value method_value(const host::Description& method, const std::string& name, const Node& value) {
  return host::parse_value(method, name, method.parameter(name) != nullptr ? value.shown() : value.json());
}

// The name of a parameter within one step; nothing if it is another step's.
std::optional<std::string> name_in_step(const Entry& entry, const host::Description& method, const std::string& prefix,
                                        const std::string& name) {
  if (!name.starts_with(prefix)) return std::nullopt;
  const std::string own = name.substr(prefix.size());
  if (own.starts_with("then.") && is_hosts(entry, method, prefix, "then")) return std::nullopt;
  return own;
}

void add_step(const Entry& entry, const std::vector<std::size_t>& chosen, const host::Description& method,
              const std::string& prefix, pipeline::Recipe& recipe) {
  if (method.kind == host::Kind::sampler)
    recipe.samplers.push_back({{}, !recipe.samplers.empty() && recipe.samplers.back().skip_on_error});
  host::Use& use = method.kind == host::Kind::sampler ? recipe.samplers.back().use : recipe.classifier;
  const host::Description* next = nullptr;
  std::vector<host::Value> given;
  for (std::size_t p = 0; p < chosen.size(); ++p) {
    const WrittenParameter& parameter = entry.parameters[p];
    const Node& value = parameter.values[chosen[p]];
    const std::optional<std::string> name = name_in_step(entry, method, prefix, parameter.name);
    core::at(parameter.place, [&] {
      if (!name) {
        if (parameter.name.starts_with(prefix) && entry.parameter(prefix + "then") == nullptr)
          throw core::Refusal("{} is for a next sampler, and there is none. Add {}then.", parameter.name, prefix);
      } else if (*name == "weight" && method.kind == host::Kind::classifier && !method.takes_weights) {
        throw core::Refusal("{} takes no weights. Remove weight, or use a sampler or threshold=tuned.", method.name);
      } else if (!is_hosts(entry, method, prefix, *name)) {
        given.push_back(method_value(method, *name, value));
      } else if (*name == "then") {
        next = value.shown() == "none" ? nullptr : &entry.registry->get(method.kind, value.shown());
      } else if (!apply(*name, value.shown(), recipe)) {
        const std::vector<host::HostParameter> all = host::host_parameters(method);
        throw core::Refusal("{} cannot be \"{}\". Give {}.", *name, value.shown(),
                            std::ranges::find(all, *name, &host::HostParameter::name)->accepts);
      }
    });
  }
  use = {&method, core::at(entry.place, [&] { return host::complete(method, given); }), recipe.weight != 1};
  use.settings.folder = entry.folder;
  if (next != nullptr) add_step(entry, chosen, *next, prefix + "then.", recipe);
}

}  // namespace

bool is_hosts(const Entry& entry, const host::Description& method, const std::string& prefix, std::string_view name) {
  return host::is_host_parameter(method, name) && !entry.kept.contains(prefix + std::string(name));
}

bool bridge_takes(const Entry& entry, const host::Description& method, const std::string& prefix,
                  const std::string& name) {
  if (!is_bridge(method) || entry.parameter(prefix + name) == nullptr || name == "weight" || name == "threshold")
    return false;
  try {
    std::vector<host::Value> given;
    for (const WrittenParameter& parameter : entry.parameters)
      if (const auto own = name_in_step(entry, method, prefix, parameter.name))
        if (own == name || !is_hosts(entry, method, prefix, *own))
          given.push_back(method_value(method, *own, parameter.values.front()));
    host::Use use{&method, host::complete(method, given)};
    use.settings.folder = entry.folder;
    host::greet({{&use, entry.place}}, process::Limits().starting());
    return true;
  } catch (const core::Refusal&) {
    return false;
  }
}

pipeline::Recipe make_recipe(const Entry& entry, std::size_t setting) {
  pipeline::Recipe recipe;
  add_step(entry, core::places_in(entry.parameters, setting), *entry.method, "", recipe);
  return recipe;
}

}  // namespace skewbench::study
