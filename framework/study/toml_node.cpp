#include "study/toml_node.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/text.hpp"
#include "study/spec.hpp"

namespace skewbench::study {
namespace {

// toml++ descends once for each part of a dotted key, without a limit.
void refuse_deep_keys(std::string_view text, const std::string& file) {
  constexpr std::size_t most_dots = 500;
  std::size_t line = 1;
  std::size_t dots = 0;
  for (const char letter : text) {
    line += letter == '\n' ? 1 : 0;
    dots = letter == '\n' || letter == ',' ? 0 : dots + (letter == '.' ? 1 : 0);
    if (dots > most_dots)
      throw core::Refusal("{}:{}: more than {} dots in a row. Shorten the line.", file, line, most_dots);
  }
}

}  // namespace

std::string Node::place() const { return fmt::format("{}:{}", *file_, std::max(node_->source().begin.line, 1U)); }

void Node::mismatch(std::string_view expected) const {
  throw core::Refusal("{}: {} cannot be {}. Give {}.", place(), key_, json().substr(0, 80), expected);
}

std::string Node::text() const {
  if (!node_->is_string()) mismatch("a text in quotes");
  return node_->as_string()->get();
}

std::int64_t Node::integer(std::int64_t lowest, std::int64_t highest) const {
  const auto* number = node_->as_integer();
  if (number == nullptr || number->get() < lowest || number->get() > highest)
    mismatch(fmt::format("a whole number from {} to {}", lowest, highest));
  return number->get();
}

std::string Node::scalar() const {
  if (!node_->is_value()) mismatch("one text or number");
  return value().text;
}

std::vector<Node> Node::members() const {
  if (!is_table()) mismatch("a table, such as { key = value } or {}");
  std::vector<Node> nodes;
  for (const auto& [key, node] : *node_->as_table()) nodes.emplace_back(node, std::string(key.str()), *file_);
  std::ranges::stable_sort(nodes, {}, [](const Node& member) {
    const toml::source_position& start = member.node_->source().begin;
    return std::pair(start.line, start.column);
  });
  return nodes;
}

std::optional<Node> Node::member(std::string_view key) const {
  const toml::node* node = is_table() ? node_->as_table()->get(key) : nullptr;
  return node != nullptr ? std::optional(Node(*node, std::string(key), *file_)) : std::nullopt;
}

void Node::allow(const std::vector<std::string>& keys) const {
  for (const Node& member : members())
    if (std::ranges::count(keys, member.key()) == 0)
      throw core::Refusal("{}: {} has no key \"{}\". {}", member.place(), key_, member.key(),
                          core::suggest(member.key(), keys));
}

std::vector<Node> Node::items() const {
  if (!node_->is_array()) return {*this};
  std::vector<Node> nodes;
  for (const toml::node& node : *node_->as_array()) nodes.emplace_back(node, key_, *file_);
  return nodes;
}

WrittenParameter Node::parameter() const {
  WrittenParameter parameter{key_, {}, place()};
  for (const Node& item : items()) {
    const std::optional<Node> literal = item.member("value");
    parameter.values.push_back(literal && item.members().size() == 1 ? literal->value() : item.value());
  }
  return parameter;
}

WrittenValue Node::value() const { return {node_->is_string() ? text() : json(), json()}; }

std::string Node::json() const {
  if (node_->is_string()) return json_string(text());
  if (const auto* flag = node_->as_boolean()) return flag->get() ? "true" : "false";
  if (const auto* whole = node_->as_integer()) return std::to_string(whole->get());
  if (const auto* real = node_->as_floating_point()) {
    if (std::isnan(real->get())) return "NaN";
    if (std::isinf(real->get())) return real->get() > 0 ? "Infinity" : "-Infinity";
    return json_real(real->get());
  }
  if (node_->is_value()) throw core::Refusal("{}: {} is a date or a time. Put it in quotes.", place(), key_);

  std::vector<std::string> parts;
  for (const Node& part : is_table() ? members() : items())
    parts.push_back((is_table() ? json_string(part.key()) + ':' : "") + part.json());
  return (is_table() ? '{' : '[') + core::join(parts, ",") + (is_table() ? '}' : ']');
}

toml::table parse_toml(std::string_view text, const std::string& file) {
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff"))
    throw core::Refusal("{}:1: this file is in UTF-16. Save it as UTF-8.", file);
  refuse_deep_keys(text, file);
  try {
    return toml::parse(text, std::string_view(file));
  } catch (const toml::parse_error& error) {
    throw core::Refusal("{}:{}: {}. Correct the TOML near column {}.", file, error.source().begin.line,
                        error.description(), error.source().begin.column);
  }
}

}  // namespace skewbench::study
