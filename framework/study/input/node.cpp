#include "study/input/node.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/text.hpp"

namespace skewbench::study {
namespace {

std::string dumped(const nlohmann::json& scalar) {
  return scalar.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

// A typed value is JSON if it opens as JSON does, or is a constant or a number. Anything else is a string.
std::string typed_json(const std::string& text) {
  if (text.find_first_of("\"[{") == 0 || text == "Infinity" || text == "-Infinity") return text;
  if (text == "None" || text == "null") return "null";
  std::string word = core::lower(text);
  if (word == "true" || word == "false") return word;
  const std::optional<double> number = core::parse_number(text);
  if (!number) return dumped(text);
  const bool whole = word.find_first_of(".e") == std::string::npos;
  return whole ? fmt::format("{:.0f}", *number) : dumped(*number);
}

[[noreturn]] void mismatch(const Node& node, std::string_view expected) {
  throw core::Refusal("{}: {} cannot be {}. Give {}.", node.place, node.key, node.json().substr(0, 80), expected);
}

}  // namespace

std::string Node::text() const {
  if (type != Type::text && type != Type::typed) mismatch(*this, "a text in quotes");
  return written;
}

std::int64_t Node::integer(std::int64_t lowest, std::int64_t highest) const {
  const std::optional<std::int64_t> number = core::parse_integer(written, lowest, highest);
  if (type == Type::text || !number) mismatch(*this, fmt::format("a whole number from {} to {}", lowest, highest));
  return *number;
}

std::string Node::scalar() const {
  if (type >= Type::array) mismatch(*this, "one text or number");
  return written;
}

// The parts are joined here, since the library would write null for the Infinity and NaN that Python reads.
std::string Node::json() const {
  if (type == Type::text) return dumped(written);
  if (type == Type::typed) return typed_json(written);
  if (type < Type::array) return written;
  std::vector<std::string> parts;
  parts.reserve(children.size());
  for (const Node& part : children) parts.push_back((is_table() ? dumped(part.key) + ':' : "") + part.json());
  return is_table() ? '{' + core::join(parts, ",") + '}' : '[' + core::join(parts, ",") + ']';
}

std::string Node::shown() const {
  if (type == Type::typed && written.starts_with('"')) return written.substr(1, written.size() - 2);
  const std::string literal = json();
  return type >= Type::array || literal == "true" || literal == "false" ? literal : written;
}

const std::vector<Node>& Node::members() const {
  if (!is_table()) mismatch(*this, "a table, such as { key = value } or {}");
  return children;
}

const Node* Node::member(std::string_view name) const {
  const auto found = std::ranges::find_if(children, [&](const Node& child) { return same_key(child.key, name); });
  return is_table() && found != children.end() ? &*found : nullptr;
}

void Node::allow(const std::vector<std::string>& keys) const {
  for (const Node& given : members())
    if (std::ranges::none_of(keys, [&](const std::string& name) { return same_key(given.key, name); }))
      throw core::Refusal("{}: {} has no key \"{}\". {}", given.place, key, given.key, core::suggest(given.key, keys));
}

bool same_key(std::string_view one, std::string_view other) {
  const auto dashed = [](char letter) { return letter == '_' ? '-' : letter; };
  return std::ranges::equal(one, other, {}, dashed, dashed);
}

std::vector<const Node*> Layers::all(std::string_view key) const {
  std::vector<const Node*> found;
  for (const Node* table : tables)
    if (const Node* node = table->member(key)) found.push_back(node);
  return found;
}

const Node* Layers::last(std::string_view key) const {
  const std::vector<const Node*> found = all(key);
  return found.empty() ? nullptr : found.back();
}

std::span<const Node> Layers::items(std::string_view key) const {
  const Node* node = last(key);
  return node != nullptr ? node->items() : std::span<const Node>();
}

}  // namespace skewbench::study
