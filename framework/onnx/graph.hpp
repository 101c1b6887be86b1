// Writing an ONNX graph. It keeps to operator sets 13 and ai.onnx.ml 3, which ONNX Runtime has had since 1.12.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include "onnx/message.hpp"

namespace skewbench::onnx {

// A tensor, by its name. Those that depend on the inputs are matrices with a row for each row to score.
using Value = std::string;
using Values = std::vector<Value>;

using Doubles = std::vector<double>;
using Integers = std::vector<std::int64_t>;
using Texts = std::vector<std::string>;

enum class Type { real, integer, text };

struct Attribute {
  const char* name;
  std::variant<std::int64_t, Integers, std::vector<float>, Doubles, Texts, std::vector<const char*>> value;
};

// Throws std::length_error past the 2 GB that ONNX allows.
class Graph {
 public:
  // These come first, so that no other value takes their names.
  Value input(const std::string& name, Type type);

  void output(const std::string& name, const Value& value, Type type, std::size_t columns);

  // Constants. A row is repeated for each row of the value that it meets.
  Value number(double value);
  Value row(const Doubles& values);
  Value matrix(const Doubles& values, std::size_t columns);
  Value integers(const Integers& values);
  Value texts(const Texts& values);

  Value apply(const std::string& operation, const Values& inputs, const std::vector<Attribute>& attributes = {});

  Value cast(const Value& value, Type type);
  Value side_by_side(const Values& values) { return apply("Concat", values, {{"axis", 1}}); }
  Value columns(const Value& value, const Integers& which);

  // For each text or whole number, its place among the keys, or else their count.
  Value find(const Value& value, Texts keys);
  Value find(const Value& value, Integers keys);

  // For a column of places, those rows of the table.
  Value look_up(const Value& places, const Doubles& table, std::size_t width = 1);

  // The bytes of the file.
  std::string finish(const std::map<std::string, std::string>& metadata);

 private:
  Value fresh_name();
  template <class T>
  Value constant(const std::vector<T>& values, const Integers& shape);
  Value find(const Value& value, Attribute keys, std::size_t count);
  void add_node(const std::string& operation, const Values& inputs, const Value& result,
                const std::vector<Attribute>& attributes);
  void declare(int field, const std::string& name, Type type, std::size_t columns);

  Message graph_;
  std::set<std::string> inputs_;
  std::size_t count_ = 0;
};

}  // namespace skewbench::onnx
