#include "study/spec.hpp"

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

// A parameter that takes any text, such as a path, keeps its slashes.
bool takes_free_text(const host::Description* method, const std::string& name) {
  const host::Parameter* parameter = method != nullptr ? method->parameter(name) : nullptr;
  return parameter != nullptr && parameter->type == host::Type::text && parameter->choices.empty();
}

// In "smote:then=enn:k=3,classes=both", all that follows then= is the next sampler's own spec.
bool starts_a_spec(std::string_view value) {
  const std::size_t mark = value.find_first_of(":=\"[{");
  return mark != std::string_view::npos && (value[mark] == ':' || value[mark] == '=');
}

Node read_list(const Node& whole, bool free_text) {
  Node list{Node::Type::array, whole.key, whole.place};
  for (const std::string& part : free_text ? std::vector{whole.written} : split_outside_json(whole.written, '/')) {
    const std::string value(core::trim(part));
    if (value.empty()) throw core::Refusal("a value is missing. Write name=value, or name=1/10/100 for a list.");
    list.children.push_back({Node::Type::typed, whole.key, whole.place, {}, value});
  }
  return list;
}

Node read_spec(host::Kind kind, std::string_view spec, const std::string& place, const host::Registry& registry) {
  // "python=file.py:Class" has no name before its parameters, and is named after the first.
  const std::size_t end = spec.find_first_of(":=");
  Node table{Node::Type::table, std::string(core::trim(spec.substr(0, end))), place};
  if (end == std::string_view::npos) return table;

  const auto method = [&] { return registry.find(kind, method_name(kind, table, registry)); };
  const std::vector<std::string> pairs = split_outside_json(spec.substr(spec[end] == ':' ? end + 1 : 0), ',');
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    const std::size_t equals = pairs[i].find('=');
    if (equals == std::string::npos)
      throw core::Refusal("\"{}\" is not name=value. Write a spec as svm:C=10,gamma=2, and a list as C=1/10/100.",
                          pairs[i]);
    const std::string name(core::trim(pairs[i].substr(0, equals)));
    const std::string value(core::trim(pairs[i].substr(equals + 1)));
    if (table.member(name) != nullptr) throw core::Refusal("{0} is given twice. Write a list as {0}=1/10/100.", name);
    if (name == "then" && starts_a_spec(value) && method() != nullptr && host::is_host_parameter(*method(), name)) {
      Node next = read_spec(kind, core::join(std::span(pairs).subspan(i), ",").substr(equals + 1), place, registry);
      rename_entry(next, name, kind, registry);
      table.children.push_back(std::move(next));
      break;
    }
    table.children.push_back({Node::Type::typed, name, place, {}, value});
  }
  // The values stay whole until the method is known, since it says which of them may hold slashes.
  const host::Description* known = method();
  for (Node& parameter : table.children)
    if (!parameter.is_table()) parameter = read_list(parameter, takes_free_text(known, parameter.key));
  return table;
}

}  // namespace

Node parse_spec(host::Kind kind, std::string_view spec, const std::string& place, const host::Registry& registry) {
  return core::at(place, [&] { return read_spec(kind, spec, place, registry); });
}

}  // namespace skewbench::study
