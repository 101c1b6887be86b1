#include "study/spec.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/text.hpp"

namespace skewbench::study {
namespace {

std::vector<std::string> split_outside_json(std::string_view text, char separator) {
  std::vector<std::string> parts(1);
  int depth = 0;
  bool quoted = false;
  bool escaped = false;
  for (const char letter : text) {
    if (letter == separator && depth == 0 && !quoted) {
      parts.emplace_back();
      continue;
    }
    parts.back() += letter;
    if (!quoted && (letter == '[' || letter == '{')) ++depth;
    if (!quoted && (letter == ']' || letter == '}')) --depth;
    if (letter == '"' && !escaped) quoted = !quoted;
    escaped = quoted && letter == '\\' && !escaped;
  }
  if (depth != 0 || quoted) throw core::Refusal("a bracket or a quote is not closed. Close it.");
  return parts;
}

WrittenValue read_value(std::string_view given) {
  const std::string text(core::trim(given));
  if (text.empty()) throw core::Refusal("a value is missing. Write name=value, or name=1/10/100 for a list.");
  if (text.starts_with('"')) return {text.substr(1, text.size() - 2), text};
  if (text.starts_with('[') || text.starts_with('{')) return {text, text};

  const std::string word = core::lower(text);
  if (word == "true" || word == "false") return {word, word};
  if (text == "None" || text == "null") return {text, "null"};
  const std::optional<double> number = core::parse_number(text);
  if (!number) return {text, json_string(text)};
  return {text, word.find_first_of(".e") == std::string::npos ? fmt::format("{:.0f}", *number) : json_real(*number)};
}

// A parameter that takes any text, such as a path, keeps its slashes.
bool takes_free_text(host::Kind kind, const std::string& name, const host::Registry& registry) {
  return std::ranges::any_of(registry.methods, [&](const host::Description& method) {
    const host::Parameter* parameter = method.kind == kind ? method.parameter(name) : nullptr;
    return parameter != nullptr && parameter->type == host::Type::text && parameter->choices.empty();
  });
}

}  // namespace

WrittenEntry parse_spec(host::Kind kind, std::string_view spec, const std::string& place,
                        const host::Registry& registry) {
  // "python=file.py:Class" has no name before its parameters, and is named after the first.
  const std::size_t end = spec.find_first_of(":=");
  WrittenEntry entry{std::string(core::trim(spec.substr(0, end))), {}, place};
  if (end == std::string_view::npos) return entry;

  core::at(place, [&] {
    for (const std::string& pair : split_outside_json(spec.substr(spec[end] == ':' ? end + 1 : 0), ',')) {
      const std::size_t equals = pair.find('=');
      if (equals == std::string::npos)
        throw core::Refusal("\"{}\" is not name=value. Write a spec as svm:C=10,gamma=2, and a list as C=1/10/100.",
                            pair);
      WrittenParameter parameter{std::string(core::trim(pair.substr(0, equals))), {}, place};
      if (std::ranges::count(entry.parameters, parameter.name, &WrittenParameter::name) > 0)
        throw core::Refusal("{0} is given twice. Write a list as {0}=1/10/100.", parameter.name);
      const char separator = takes_free_text(kind, parameter.name, registry) ? '\0' : '/';
      for (const std::string& value : split_outside_json(pair.substr(equals + 1), separator))
        parameter.values.push_back(read_value(value));
      entry.parameters.push_back(std::move(parameter));
    }
  });
  return entry;
}

std::string format_spec(const Entry& entry) {
  if (!entry.method) return "none";
  std::vector<std::string> pairs;
  for (const WrittenParameter& parameter : entry.parameters) {
    const bool undeclared = entry.method->takes_undeclared && entry.method->parameter(parameter.name) == nullptr;
    std::vector<std::string> values;
    values.reserve(parameter.values.size());
    for (const WrittenValue& value : parameter.values)
      values.push_back(undeclared || value.text.find(',') != std::string::npos ? value.json : value.text);
    pairs.push_back(parameter.name + '=' + core::join(values, "/"));
  }
  return entry.method->name + (pairs.empty() ? "" : ":") + core::join(pairs, ",");
}

std::string json_real(double number) {
  const std::string text = core::format_number(number);
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

std::string json_string(std::string_view text) {
  std::string json = "\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\')
      json += {'\\', letter};
    else if (static_cast<unsigned char>(letter) < 0x20)
      json += fmt::format("\\u{:04x}", static_cast<int>(letter));
    else
      json += letter;
  }
  return json + '"';
}

}  // namespace skewbench::study
