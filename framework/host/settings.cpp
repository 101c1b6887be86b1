#include "host/settings.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/text.hpp"

namespace skewbench::host {
namespace {

// A rate above this is a slip, and would exhaust the memory.
constexpr double highest_rate = 1e4;

// A whole number must fit the int that a method is likely to keep it in, unless the method says otherwise.
constexpr double widest_integer = 2147483647;

// Stands in a list for a number without a default that is left out.
constexpr const char* unset = "None";

std::string range(const Parameter& parameter) {
  const bool low = std::isfinite(parameter.lowest);
  const bool high = std::isfinite(parameter.highest);
  if (low && high && !parameter.lowest_excluded)
    return fmt::format(" from {} to {}", parameter.lowest, parameter.highest);
  std::string text;
  if (low) text = fmt::format(" {} {}", parameter.lowest_excluded ? "above" : "of at least", parameter.lowest);
  if (high) text += fmt::format(" {} at most {}", low ? "and" : "of", parameter.highest);
  return text;
}

std::optional<Value> read_number(const Parameter& parameter, std::string_view text) {
  const std::optional<double> number = core::parse_number(text);
  if (!number || *number > parameter.highest || *number < parameter.lowest) return std::nullopt;
  if (parameter.lowest_excluded && *number == parameter.lowest) return std::nullopt;
  if (parameter.type == Type::integer) {
    const bool fits = std::abs(*number) <= widest_integer || (*number > 0 && std::isfinite(parameter.highest));
    if (*number != std::floor(*number) || !fits) return std::nullopt;
  }
  return Value{parameter.name, parameter.type, *number, core::format_number(*number)};
}

std::optional<Value> read_rate(const Parameter& parameter, std::string_view text) {
  if (text.ends_with('%')) {
    const auto percent = core::parse_number(core::trim(text.substr(0, text.size() - 1)));
    if (!percent || *percent < 0 || *percent > 100 * highest_rate) return std::nullopt;
    return Value{parameter.name, Type::rate, *percent / 100, fmt::format("{}%", *percent)};
  }
  const std::vector<std::string> sides = core::split(text, ':');
  if (sides.size() != 2) return std::nullopt;
  const auto positives = core::parse_number(core::trim(sides[0]));
  const auto negatives = core::parse_number(core::trim(sides[1]));
  if (!positives || !negatives || *positives <= 0 || *positives > *negatives * highest_rate) return std::nullopt;
  return Value{parameter.name, Type::rate, *positives / *negatives, fmt::format("{}:{}", *positives, *negatives)};
}

std::optional<Value> read(const Parameter& parameter, std::string_view text) {
  switch (parameter.type) {
    case Type::real:
    case Type::integer:
      if (!parameter.fallback && (text == "None" || text == "null"))
        return Value{parameter.name, parameter.type, 0, unset};
      return read_number(parameter, text);
    case Type::rate:
      return read_rate(parameter, text);
    case Type::flag:
      if (text != "true" && text != "false") return std::nullopt;
      return Value{parameter.name, Type::flag, text == "true" ? 1.0 : 0.0, std::string(text)};
    default:
      if (!parameter.choices.empty() && std::ranges::count(parameter.choices, text) == 0) return std::nullopt;
      return Value{parameter.name, parameter.type, 0, std::string(text)};
  }
}

const std::vector<std::pair<Kind, HostParameter>> of_host{
    {Kind::sampler, {"then", {}, "a sampler", "Another sampler to apply after this one"}},
    {Kind::sampler,
     {"on_error", "fail", "fail or skip",
      "With skip, the classifier trains on the unchanged rows if the sampler fails"}},
    {Kind::classifier, {"weight", "1", "a number above 0, or balanced", "The weight of a positive row"}},
    {Kind::classifier, {"threshold", "0", "a number, or tuned", "A row is predicted positive above this score"}},
    {Kind::classifier,
     {"bags", "0", "a whole number from 0 to 10000",
      "Resample and fit this many bootstrap samples, and average their scores"}},
    {Kind::classifier,
     {"decompose",
      {},
      "ovr or ovo",
      "With more than two classes, learn each against the rest (ovr) or each pair (ovo)"}},
    {Kind::classifier,
     {"calibrate", "none", "sigmoid, isotonic or none",
      "How scores become probabilities; it is learnt on inner folds"}}};

}  // namespace

bool is_host_parameter(const Description& method, std::string_view name) {
  const auto named = [&](const auto& item) { return item.first == method.kind && item.second.name == name; };
  return std::ranges::any_of(of_host, named) && method.parameter(name) == nullptr &&
         (name != "weight" || method.takes_weights);
}

std::vector<HostParameter> host_parameters(const Description& method) {
  std::vector<HostParameter> all;
  for (const auto& [kind, parameter] : of_host)
    if (is_host_parameter(method, parameter.name)) all.push_back(parameter);
  return all;
}

std::string expectation(const Parameter& parameter) {
  switch (parameter.type) {
    case Type::real:
      return "a number" + range(parameter);
    case Type::integer:
      return "a whole number" + range(parameter);
    case Type::flag:
      return "true or false";
    case Type::rate:
      return "a rate such as 300% or 1:2";
    default:
      return parameter.choices.empty() ? "a text" : "one of " + core::join(parameter.choices, ", ");
  }
}

Value parse_value(const Parameter& parameter, std::string_view text) {
  if (std::optional<Value> value = read(parameter, text)) return *value;
  std::string limit;  // the host's own, for someone who may have met it
  if (parameter.type == Type::rate) limit = fmt::format(", up to {}% or {}:1", 100 * highest_rate, highest_rate);
  if (parameter.type == Type::integer && std::abs(core::parse_number(text).value_or(0)) > widest_integer)
    limit = fmt::format(", up to {} in size", widest_integer);
  throw core::Refusal("{} cannot be \"{}\". Give {}{}.", parameter.name, text, expectation(parameter), limit);
}

Value parse_value(const Description& method, std::string_view name, std::string_view text) {
  if (const Parameter* parameter = method.parameter(name)) return parse_value(*parameter, text);
  if (method.takes_undeclared) return {std::string(name), Type::json, 0, std::string(text)};

  std::vector<std::string> valid;
  valid.reserve(method.parameters.size());
  for (const Parameter& parameter : method.parameters) valid.push_back(parameter.name);
  for (const HostParameter& parameter : host_parameters(method)) valid.push_back(parameter.name);
  throw core::Refusal("{} has no parameter \"{}\". {}", method.name, name, core::suggest(name, valid));
}

Settings complete(const Description& method, std::vector<Value> given) {
  std::erase_if(given, [](const Value& value) {
    return value.text == unset && (value.type == Type::real || value.type == Type::integer);
  });
  const auto find = [&](const std::string& name) { return std::ranges::find(given, name, &Value::name); };
  Settings settings;
  for (const Parameter& parameter : method.parameters) {
    const auto value = find(parameter.name);
    if (value != given.end() && find(parameter.replaces) != given.end())
      throw core::Refusal("{} takes {} or {}, but not both. Remove one.", method.name, parameter.replaces,
                          parameter.name);
    if (value != given.end())
      settings.values.push_back(*value);
    else if (parameter.fallback)
      settings.values.push_back(parse_value(parameter, *parameter.fallback));
  }
  std::ranges::sort(given, {}, &Value::name);
  for (Value& value : given)
    if (method.parameter(value.name) == nullptr) settings.values.push_back(std::move(value));
  return settings;
}

}  // namespace skewbench::host
