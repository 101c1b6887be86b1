#include "study/input/node.hpp"

#include <toml++/toml.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>
#include <sstream>

#include "core/text.hpp"

namespace skewbench::study {
namespace {

// toml++ descends once for each part of a dotted key, without a limit.
void refuse_deep_keys(std::string_view text, const std::string& file) {
  constexpr std::size_t most_dots = 500;
  std::size_t line = 1;
  std::size_t dots = 0;
  for (const char letter : text) {
    if (letter == '\n') ++line;
    if (letter == '\n' || letter == ',') dots = 0;
    if (letter == '.' && ++dots > most_dots)
      throw core::Refusal("{}:{}: more than {} dots in a row. Shorten the line.", file, line, most_dots);
  }
}

std::string spell(double real) {
  if (std::isnan(real)) return "NaN";
  if (std::isinf(real)) return real > 0 ? "Infinity" : "-Infinity";
  return nlohmann::json(real).dump();
}

Node from_toml(const toml::node& source, const std::string& key, const std::filesystem::path& file) {
  using enum Node::Type;
  Node node{other, key, fmt::format("{}:{}", file.string(), std::max(source.source().begin.line, 1U)),
            file.parent_path()};
  if (const auto* members = source.as_table()) {
    std::vector<std::tuple<std::uint32_t, std::uint32_t, std::string, const toml::node*>> written;
    for (const auto& [name, member] : *members)
      written.emplace_back(member.source().begin.line, member.source().begin.column, name.str(), &member);
    std::ranges::sort(written);
    node.type = table;
    for (const auto& [line, column, name, member] : written) node.children.push_back(from_toml(*member, name, file));
  } else if (const auto* items = source.as_array()) {
    node.type = array;
    for (const toml::node& item : *items) node.children.push_back(from_toml(item, key, file));
  } else if (const auto* words = source.as_string()) {
    node.type = text;
    node.written = words->get();
  } else if (const auto* whole = source.as_integer()) {
    node.type = integer;
    node.written = std::to_string(whole->get());
  } else if (const auto* real = source.as_floating_point()) {
    node.written = spell(real->get());
  } else if (const auto* flag = source.as_boolean()) {
    node.written = flag->get() ? "true" : "false";
  } else {
    throw core::Refusal("{}: {} is a date or a time. Put it in quotes.", node.place, key);
  }
  return node;
}

void append_toml(toml::array& target, const Node& node) {
  toml::array parts;
  for (const Node& child : node.children) append_toml(parts, child);
  toml::table table;
  for (std::size_t i = 0; node.is_table() && i < parts.size(); ++i) table.insert(node.children[i].key, parts[i]);
  switch (node.type) {
    case Node::Type::table:
      return target.push_back(std::move(table));
    case Node::Type::array:
      return target.push_back(std::move(parts));
    case Node::Type::integer:
      return target.push_back(node.integer(INT64_MIN, INT64_MAX));
    case Node::Type::other:
      if (node.written == "true" || node.written == "false") return target.push_back(node.written == "true");
      return target.push_back(std::stod(node.written));
    default:
      return target.push_back(node.written);
  }
}

void note_lines(const toml::node& node, bool kept, std::map<std::size_t, bool>& lines) {
  lines[node.source().begin.line] = kept;
  if (const auto* members = node.as_table())
    for (const auto& [name, member] : *members) note_lines(member, kept, lines);
  if (const auto* items = node.as_array())
    for (const toml::node& item : *items) note_lines(item, kept, lines);
}

}  // namespace

// A line belongs to the key of the last value that began at or before it.
std::string without_keys(std::string_view text, const std::function<bool(std::string_view)>& unwanted) {
  std::map<std::size_t, bool> kept{{0, true}};
  const toml::table root = toml::parse(text);
  for (const auto& [name, member] : root) note_lines(member, !unwanted(name.str()), kept);
  std::string rest;
  std::size_t number = 0;
  for (const std::string& line : core::split(text, '\n'))
    if (std::prev(kept.upper_bound(++number))->second) rest += line + '\n';
  return rest;
}

Node parse_toml(std::string_view text, const std::filesystem::path& file) {
  const std::string name = file.string();
  refuse_deep_keys(text, name);
  try {
    return from_toml(toml::parse(text, std::string_view(name)), "a study", file);
  } catch (const toml::parse_error& error) {
    throw core::Refusal("{}:{}: {}. Correct the TOML near column {}.", name, error.source().begin.line,
                        error.description(), error.source().begin.column);
  }
}

std::string write_toml(const Node& table) {
  toml::array holder;
  append_toml(holder, table);
  std::ostringstream text;
  text << toml::toml_formatter(holder.front(), toml::format_flags::allow_unicode_strings) << '\n';
  return text.str();
}

}  // namespace skewbench::study
