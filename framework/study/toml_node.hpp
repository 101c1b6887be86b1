// A value in a study file, which knows its place and refuses to be read as the wrong type.
#pragma once

#include <toml++/toml.h>

#include <string>
#include <vector>

#include "core/error.hpp"
#include "study/entry.hpp"

namespace skewbench::study {

class Node {
 public:
  Node(const toml::node& node, std::string key, const std::string& file)
      : node_(&node), key_(std::move(key)), file_(&file) {}

  const std::string& key() const { return key_; }
  std::string place() const;
  bool is_table() const { return node_->is_table(); }

  std::string text() const;
  std::int64_t integer(std::int64_t lowest, std::int64_t highest) const;

  // What `parse` makes of the text, with this place before any refusal.
  template <class Parse>
  auto parsed(Parse parse) const {
    const std::string given = text();
    return core::at(place(), [&] { return parse(given); });
  }

  // A string, or a number or flag as it would be typed.
  std::string scalar() const;

  // A table's members, in the order written.
  std::vector<Node> members() const;
  std::optional<Node> member(std::string_view key) const;

  // Refuses a member of any other name.
  void allow(const std::vector<std::string>& keys) const;

  // An array's items; anything else stands for an array of itself.
  std::vector<Node> items() const;

  // An array is a list to tune, and { value = X } is X as it stands.
  WrittenParameter parameter() const;

 private:
  [[noreturn]] void mismatch(std::string_view expected) const;
  WrittenValue value() const;
  std::string json() const;

  const toml::node* node_;
  std::string key_;
  const std::string* file_;
};

// Refuses text that is not TOML.
toml::table parse_toml(std::string_view text, const std::string& file);

}  // namespace skewbench::study
