#include "study/methods/entry.hpp"

#include <algorithm>
#include <numeric>

#include "core/files.hpp"
#include "core/install.hpp"
#include "core/text.hpp"

namespace skewbench::study {
namespace {

constexpr std::size_t most_settings_of_one = 100'000;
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
  if (name == "decompose") {
    recipe.decompose = text == "ovo" ? pipeline::Scheme::ovo : pipeline::Scheme::ovr;
    return text == "ovo" || text == "ovr";
  }
  if (name == "calibrate") {
    using enum stats::Calibration;
    recipe.calibration = text == "sigmoid" ? sigmoid : text == "isotonic" ? isotonic : none;
    return recipe.calibration != none || text == "none";
  }
  recipe.samplers.back().skip_on_error = text == "skip";
  return text == "skip" || text == "fail";
}

// `prefix` is that of the method's step in a chain: "", "then." and so on.
bool is_hosts(const Entry& entry, const host::Description& method, const std::string& prefix, std::string_view name) {
  return host::is_host_parameter(method, name) && !entry.kept.contains(prefix + std::string(name));
}

host::Value method_value(const host::Description& method, const std::string& name, const Node& value) {
  return host::parse_value(method, name, method.parameter(name) != nullptr ? value.shown() : value.json());
}

// The name of a parameter within one step; nothing if it is another step's.
std::optional<std::string> name_in_step(const Entry& entry, const host::Description& method, const std::string& prefix,
                                        const std::string& name) {
  if (!name.starts_with(prefix)) return std::nullopt;
  std::string own = name.substr(prefix.size());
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

// Whether the entry writes this parameter for a bridge whose class starts with it, which is tried in another process.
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

// An array is a list to tune, and { value = X } is X as it stands.
WrittenParameter read_parameter(const Node& node, const std::string& prefix) {
  WrittenParameter parameter{prefix + node.key, {}, node.place};
  for (const Node& item : node.items())
    parameter.values.push_back(item.member("value") != nullptr && item.children.size() == 1 ? item.children[0] : item);
  if (parameter.values.empty())
    throw core::Refusal("{}: the list for {} is empty. Give at least one value.", node.place, parameter.name);
  return parameter;
}

std::vector<WrittenParameter> read_parameters(const Node& table, const std::string& prefix) {
  std::vector<WrittenParameter> parameters;
  for (const Node& node : table.members())
    if (node.key != "use") parameters.push_back(read_parameter(node, prefix));
  return parameters;
}

// A chain's next step, written as a table, becomes parameters of the entry itself.
void flatten_chain(Entry& entry, const host::Description& method, const std::string& prefix) {
  for (const host::HostParameter& of_host : host::host_parameters(method))
    if (bridge_takes(entry, method, prefix, of_host.name)) entry.kept.insert(prefix + of_host.name);
  const auto then = std::ranges::find(entry.parameters, prefix + "then", &WrittenParameter::name);
  if (then == entry.parameters.end() || !is_hosts(entry, method, prefix, "then")) return;

  std::string next = then->values.front().shown();
  if (std::ranges::any_of(then->values, &Node::is_table)) {
    if (then->values.size() > 1)
      throw core::Refusal("{}: then takes one table, or a list of names. Write an entry for each chain.", then->place);
    const Node step = then->values.front();
    next = core::at(step.place, [&] { return method_name(method.kind, step, *entry.registry); });
    then->values = {{Node::Type::text, step.key, step.place, {}, next}};
    std::ranges::move(read_parameters(step, prefix + "then."), std::inserter(entry.parameters, then + 1));
  }
  if (const host::Description* following = entry.registry->find(method.kind, next))
    flatten_chain(entry, *following, prefix + "then.");
}

std::vector<std::uint32_t> sharing_order(const Entry& entry) {
  const auto rank = [&](std::size_t p) {
    const std::vector<host::Parameter>& declared = entry.method->parameters;
    const std::string& name = entry.parameters[p].name;
    return std::pair(std::ranges::count(name, '.'),
                     std::ranges::find(declared, name, &host::Parameter::name) - declared.begin());
  };
  std::vector<std::size_t> by_declaration(entry.parameters.size());
  std::iota(by_declaration.begin(), by_declaration.end(), 0);
  std::ranges::stable_sort(by_declaration, {}, rank);

  std::vector<std::uint32_t> order(entry.settings.size());
  for (std::uint32_t setting = 0; setting < order.size(); ++setting) {
    const std::vector<std::size_t> chosen = core::places_in(entry.parameters, setting);
    std::size_t place = 0;
    for (const std::size_t p : by_declaration) place = place * entry.parameters[p].values.size() + chosen[p];
    order[place] = setting;
  }
  return order;
}

std::size_t count_settings(const Entry& entry) {
  std::size_t count = 1;
  for (const WrittenParameter& parameter : entry.parameters) {
    count *= parameter.values.size();
    if (count > most_settings_of_one)
      throw core::Refusal("{}: the lists of {} span more than {} settings. Shorten them.", entry.place, entry.name,
                          most_settings_of_one);
  }
  return count;
}

void expand(Entry& entry) {
  if (entry.method != nullptr)
    flatten_chain(entry, *entry.method, "");
  else if (!entry.parameters.empty())
    throw core::Refusal("{}: the sampler none has no parameters. Remove {}.", entry.parameters[0].place,
                        entry.parameters[0].name);
  entry.settings.assign(count_settings(entry), {});
  for (std::size_t setting = 0; entry.method != nullptr && setting < entry.settings.size(); ++setting)
    add_step(entry, core::places_in(entry.parameters, setting), *entry.method, "", entry.settings[setting]);
  entry.order = sharing_order(entry);
}

}  // namespace

const WrittenParameter* Entry::parameter(std::string_view wanted) const {
  const auto found = std::ranges::find(parameters, wanted, &WrittenParameter::name);
  return found == parameters.end() ? nullptr : &*found;
}

std::vector<core::WrittenList> Entry::lists() const {
  std::vector<core::WrittenList> all(parameters.size());
  for (std::size_t p = 0; p < all.size(); ++p) {
    all[p].name = parameters[p].name;
    for (const Node& value : parameters[p].values) all[p].values.push_back(value.shown());
  }
  return all;
}

std::vector<const host::Use*> Entry::uses() const {
  std::vector<const host::Use*> all;
  for (const pipeline::Recipe& recipe : settings) std::ranges::copy(recipe.uses(), std::back_inserter(all));
  return all;
}

bool is_bridge(const host::Description& method) {
  return method.takes_undeclared && method.parameter(method.name) != nullptr;
}

std::string method_name(host::Kind kind, const Node& table, const host::Registry& registry) {
  if (const Node* use = table.member("use")) {
    if (use->items().size() != 1) throw core::Refusal("use takes the name of one method. Write an entry for each.");
    return use->items().front().shown();
  }
  for (const Node& parameter : table.children) {
    const host::Description* bridge = registry.find(kind, parameter.key);
    if (bridge != nullptr && is_bridge(*bridge)) return bridge->name;
  }
  return table.key;
}

const Node& ready_entries() {
  static const std::filesystem::path file = core::share_folder() / "study/methods/ready.toml";
  static const Node entries = parse_toml(core::read_file(file), file);
  return entries;
}

Node with_ready(host::Kind kind, Node table, const host::Registry& registry) {
  const std::string name = method_name(kind, table, registry);
  if (name == "none" || registry.find(kind, name) != nullptr) return table;
  const Node* side = ready_entries().member(fmt::format("{}s", host::name(kind)));
  const Node* ready = side != nullptr ? side->member(name) : nullptr;
  if (ready == nullptr) return table;
  std::erase_if(table.children, [](const Node& parameter) { return parameter.key == "use"; });
  for (const Node& parameter : ready->children)
    if (table.member(parameter.key) == nullptr) table.children.push_back(parameter);
  return table;
}

void rename_entry(Node& table, const std::string& key, host::Kind kind, const host::Registry& registry) {
  if (table.member("use") == nullptr)
    table.children.push_back({Node::Type::text, "use", table.place, {}, method_name(kind, table, registry)});
  table.key = key;
}

Entry make_entry(host::Kind kind, const Node& written, const host::Registry& registry) {
  const Node table = core::at(written.place, [&] { return with_ready(kind, written, registry); });
  Entry entry{table.key, table.place, table.folder.empty() ? "." : table.folder.string(), table.is_flag(), &registry};
  entry.parameters = read_parameters(table, "");
  core::at(entry.place, [&] {
    if (core::trim(entry.name).empty() || core::printable(entry.name) != entry.name)
      throw core::Refusal("this {} needs a name of printable characters.", host::name(kind));
    const std::string name = method_name(kind, table, registry);
    if (kind == host::Kind::sampler && name == "none") return;
    if (kind == host::Kind::sampler && entry.name == "none")
      throw core::Refusal("the name none stands for no sampler. Give this entry another name.");
    entry.method = &registry.get(kind, name);
  });
  expand(entry);
  return entry;
}

Entry with_parameter(Entry entry, const Node& parameter) {
  const auto old = std::ranges::find(entry.parameters, parameter.key, &WrittenParameter::name);
  (old != entry.parameters.end() ? *old : entry.parameters.emplace_back()) = read_parameter(parameter, "");
  // Another next step does not inherit the parameters of the last.
  if (parameter.key == "then")
    std::erase_if(entry.parameters, [](const WrittenParameter& other) { return other.name.starts_with("then."); });
  expand(entry);
  return entry;
}

Entry with_parameter(const Entry& entry, const std::string& name, const std::string& typed) {
  return with_parameter(entry, {Node::Type::typed, name, entry.place, {}, typed});
}

}  // namespace skewbench::study
