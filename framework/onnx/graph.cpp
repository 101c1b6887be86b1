#include "onnx/graph.hpp"

#include <numeric>
#include <onnx_schema.hpp>
#include <stdexcept>

#include "core/install.hpp"

namespace skewbench::onnx {
namespace {

using namespace onnx_schema;

constexpr const char* learning_domain = "ai.onnx.ml";
constexpr std::size_t most_bytes = INT32_MAX - (1 << 20);  // of the graph, with room for what is around it

int code_of(Type type) {
  if (type == Type::real) return TensorProto::DataType::DOUBLE;
  return type == Type::integer ? TensorProto::DataType::INT64 : TensorProto::DataType::STRING;
}

Message tensor_of(const Doubles& values) {
  return Message().add(TensorProto::data_type, code_of(Type::real)).add(TensorProto::double_data, values);
}
Message tensor_of(const Integers& values) {
  return Message().add(TensorProto::data_type, code_of(Type::integer)).add(TensorProto::int64_data, values);
}
Message tensor_of(const Texts& values) {
  return Message().add(TensorProto::data_type, code_of(Type::text)).add(TensorProto::string_data, values);
}

struct AttributeWriter {
  Message& attribute;

  void operator()(std::int64_t value) const { write(AttributeProto::AttributeType::INT, AttributeProto::i, value); }
  void operator()(const Integers& values) const {
    write(AttributeProto::AttributeType::INTS, AttributeProto::ints, values);
  }
  void operator()(const std::vector<float>& values) const {
    write(AttributeProto::AttributeType::FLOATS, AttributeProto::floats, values);
  }
  void operator()(const Doubles& values) const {
    write(AttributeProto::AttributeType::TENSOR, AttributeProto::t,
          tensor_of(values).add(TensorProto::dims, std::ssize(values)));
  }
  void operator()(const auto& texts) const {
    write(AttributeProto::AttributeType::STRINGS, AttributeProto::strings, texts);
  }

  void write(int type, int field, const auto& value) const {
    attribute.add(AttributeProto::type, type).add(field, value);
  }
};

}  // namespace

Value Graph::fresh_name() {
  Value name;
  do name = "v" + std::to_string(++count_);
  while (inputs_.contains(name));
  return name;
}

void Graph::declare(int field, const std::string& name, Type type, std::size_t columns) {
  namespace length = TensorShapeProto::Dimension::value;
  Message shape;
  shape.add(TensorShapeProto::dim, Message().add(length::dim_param, "N"));
  shape.add(TensorShapeProto::dim, Message().add(length::dim_value, static_cast<std::int64_t>(columns)));
  const Message tensor =
      Message().add(TypeProto::Tensor::elem_type, code_of(type)).add(TypeProto::Tensor::shape, shape);
  const Message any_type = Message().add(TypeProto::value::tensor_type, tensor);
  graph_.add(field, Message().add(ValueInfoProto::name, name).add(ValueInfoProto::type, any_type));
}

Value Graph::input(const std::string& name, Type type) {
  inputs_.insert(name);
  declare(GraphProto::input, name, type, 1);
  return name;
}

void Graph::output(const std::string& name, const Value& value, Type type, std::size_t columns) {
  add_node("Identity", {value}, name, {});
  declare(GraphProto::output, name, type, columns);
}

template <class T>
Value Graph::constant(const std::vector<T>& values, const Integers& shape) {
  Value name = fresh_name();
  graph_.add(GraphProto::initializer, tensor_of(values).add(TensorProto::name, name).add(TensorProto::dims, shape));
  return name;
}

Value Graph::number(double value) { return constant(Doubles{value}, {}); }
Value Graph::row(const Doubles& values) { return constant(values, {std::ssize(values)}); }
Value Graph::integers(const Integers& values) { return constant(values, {std::ssize(values)}); }
Value Graph::texts(const Texts& values) { return constant(values, {std::ssize(values)}); }

Value Graph::matrix(const Doubles& values, std::size_t columns) {
  const auto width = static_cast<std::int64_t>(columns);
  return constant(values, {std::ssize(values) / width, width});
}

void Graph::add_node(const std::string& operation, const Values& inputs, const Value& result,
                     const std::vector<Attribute>& attributes) {
  Message node;
  node.add(NodeProto::op_type, operation).add(NodeProto::input, inputs).add(NodeProto::output, result);
  if (operation == "LabelEncoder" || operation == "TreeEnsembleRegressor") node.add(NodeProto::domain, learning_domain);
  for (const auto& [name, value] : attributes) {
    Message attribute;
    std::visit(AttributeWriter{attribute.add(AttributeProto::name, name)}, value);
    node.add(NodeProto::attribute, attribute);
  }
  graph_.add(GraphProto::node, node);
  if (graph_.bytes.size() > most_bytes) throw std::length_error("ONNX");
}

Value Graph::apply(const std::string& operation, const Values& inputs, const std::vector<Attribute>& attributes) {
  Value result = fresh_name();
  add_node(operation, inputs, result, attributes);
  return result;
}

Value Graph::cast(const Value& value, Type type) { return apply("Cast", {value}, {{"to", code_of(type)}}); }

Value Graph::columns(const Value& value, const Integers& which) {
  return apply("Gather", {value, integers(which)}, {{"axis", 1}});
}

Value Graph::find(const Value& value, Attribute keys, std::size_t count) {
  Integers places(count);
  std::iota(places.begin(), places.end(), 0);
  return apply("LabelEncoder", {value},
               {std::move(keys), {"values_int64s", places}, {"default_int64", std::ssize(places)}});
}

Value Graph::find(const Value& value, Texts keys) {
  const std::size_t count = keys.size();
  return find(value, {"keys_strings", std::move(keys)}, count);
}

Value Graph::find(const Value& value, Integers keys) {
  const std::size_t count = keys.size();
  return find(value, {"keys_int64s", std::move(keys)}, count);
}

Value Graph::look_up(const Value& places, const Doubles& table, std::size_t width) {
  return apply("Gather", {matrix(table, width), apply("Squeeze", {places, integers({1})})});
}

std::string Graph::finish(const std::map<std::string, std::string>& metadata) {
  Message model;
  model.add(ModelProto::ir_version, 8);
  model.add(ModelProto::producer_name, "skewbench").add(ModelProto::producer_version, core::version());
  for (const auto& [domain, version] : {std::pair{"", 13}, {learning_domain, 3}})
    model.add(ModelProto::opset_import,
              Message().add(OperatorSetIdProto::domain, domain).add(OperatorSetIdProto::version, version));
  for (const auto& [key, value] : metadata)
    model.add(ModelProto::metadata_props,
              Message().add(StringStringEntryProto::key, key).add(StringStringEntryProto::value, value));
  model.add(ModelProto::graph, graph_.add(GraphProto::name, "skewbench"));
  return std::move(model.bytes);
}

}  // namespace skewbench::onnx
