// A value in a study, from a file or from a flag. It knows its place, and refuses to be read as the wrong type.
#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "core/error.hpp"

namespace skewbench::study {

struct Node {
  // What is `typed` on the command line has no quotes to tell a text from a number, and is read as either.
  enum class Type { text, integer, other, typed, array, table };

  Type type = Type::table;
  std::string key;
  std::string place;               // "study.toml:12" or "--folds"
  std::filesystem::path folder{};  // where a relative path starts
  std::string written{};           // a scalar as it would be typed
  std::vector<Node> children{};    // an array's items, or a table's members in the order written

  bool is_table() const { return type == Type::table; }
  bool is_flag() const { return place.starts_with("--"); }

  std::string text() const;
  std::int64_t integer(std::int64_t lowest, std::int64_t highest) const;
  std::string scalar() const;

  // As a method's parameter: for Python, which tells 1.0 from 1; and for people, to whom a string has no quotes.
  std::string json() const;
  std::string shown() const;

  // What `parse` makes of the text, with this place before any refusal.
  template <class Parse>
  auto parsed(Parse parse) const {
    const std::string given = text();
    return core::at(place, [&] { return parse(given); });
  }

  const std::vector<Node>& members() const;

  // Null if there is none. In a key, - and _ are alike.
  const Node* member(std::string_view name) const;

  // Refuses a member of any other name.
  void allow(const std::vector<std::string>& keys) const;

  // An array's items; anything else stands for an array of itself.
  std::span<const Node> items() const { return type == Type::array ? std::span(children) : std::span(this, 1); }
};

bool same_key(std::string_view one, std::string_view other);

// The one rule for what is said more than once: a study overrides its preset, a data entry its study, and a flag all
// of them. The keys of `split` and `tune` are each overridden alone.
struct Layers {
  std::vector<const Node*> tables;  // the weakest first

  std::vector<const Node*> all(std::string_view key) const;
  const Node* last(std::string_view key) const;
  std::span<const Node> items(std::string_view key) const;
};

// Refuses text that is not TOML. `file` is named in messages, and paths start beside it.
Node parse_toml(std::string_view text, const std::filesystem::path& file);

// With the keys in the order of the alphabet.
std::string write_toml(const Node& table);

// The text of a valid TOML file, but for the lines of some of its top keys.
std::string without_keys(std::string_view text, const std::function<bool(std::string_view)>& unwanted);

}  // namespace skewbench::study
