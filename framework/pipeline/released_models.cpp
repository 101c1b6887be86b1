// Reads formats 1 and 2, whose values follow each other without names, packed as in core/bytes.hpp. The order of the
// reads below is their layout. Format 2 is format 1 and then some parts, each a name and its bytes.
#include <nlohmann/json.hpp>

#include "core/bytes.hpp"
#include "pipeline/model_format.hpp"

namespace skewbench::pipeline {
namespace {

using nlohmann::json;
using Texts = std::vector<std::string>;

class ReleasedBody {
 public:
  explicit ReleasedBody(std::string_view bytes) : unpacker_(bytes) {}

  template <class T>
  T next() {
    T value{};
    unpacker_(value);
    return value;
  }

  // The next values, which are all of one type, as these members of `object`.
  template <class T>
  void read(json& object, std::initializer_list<const char*> names) {
    for (const char* name : names) object[name] = next<T>();
  }

  // A list of objects, each of which `read_one` fills.
  json list(const std::function<void(json&)>& read_one) {
    json objects = json::array();
    for (auto count = next<std::uint64_t>(); count > 0; --count) read_one(objects.emplace_back());
    return objects;
  }

  // A list of further members for each of `objects`.
  void extend(json& objects, const std::function<void(json&)>& read_one) {
    if (next<std::uint64_t>() != objects.size()) throw std::out_of_range("two lists differ in length");
    for (json& object : objects) read_one(object);
  }

  bool finished() const { return unpacker_.finished(); }

 private:
  core::Unpacker unpacker_;
};

void read_notation(ReleasedBody& body, json& notation) {
  body.read<char>(notation, {"decimal"});
  body.read<bool>(notation, {"grouped"});
}

void read_spec(ReleasedBody& body, json& spec) {
  spec["features"] = body.list([&](json& feature) {
    body.read<std::string>(feature, {"name"});
    body.read<Texts>(feature, {"levels"});
  });
  body.read<std::string>(spec["label"], {"name", "positive", "negative"});
  spec["label"]["rest"] = body.next<bool>() ? 1 : 0;
  body.read<bool>(spec["layout"], {"named", "sparse"});
  body.read<std::uint64_t>(spec["layout"], {"width"});
  body.read<std::uint64_t>(spec["label"], {"position"});
  body.extend(spec["features"], [&](json& feature) { body.read<std::uint64_t>(feature, {"position"}); });
  body.read<char>(spec["layout"], {"separator"});
  read_notation(body, spec["layout"]["notation"]);
  body.read<std::string>(spec["layout"], {"encoding"});
  body.read<Texts>(spec, {"missing"});
}

void read_part(const std::string& name, ReleasedBody& part, json& model, Texts& states) {
  if (name == "bags") {
    std::ranges::copy(part.next<Texts>(), std::back_inserter(states));
  } else if (name == "readings") {
    part.extend(model["spec"]["features"], [&](json& reading) {
      read_notation(part, reading["style"]["notation"]);
      part.read<bool>(reading["style"], {"amounts"});
      part.read<std::string>(reading["style"], {"unit"});
      if (part.next<bool>()) part.read<std::uint32_t>(reading, {"gap_level"});
    });
  } else if (name == "positive") {
    part.read<Texts>(model["spec"]["label"], {"classes", "comparisons"});
  } else if (name == "calibrator" && part.next<bool>()) {
    part.read<double>(model["calibrator"], {"intercept", "slope"});
    part.read<std::vector<double>>(model["calibrator"], {"knot_scores", "knot_probabilities"});
  } else if (name == "encodings") {
    model["preparation"]["encodings"] = part.list([&](json& one) { part.read<std::vector<double>>(one, {"codes"}); });
  }
  if (!part.finished()) throw std::out_of_range("a part is unknown, or longer than its content");
}

// These formats do not say how a model was made, but their words for people show most of it.
void infer_history(json& model, std::size_t bags) {
  const std::string parameters = model.at("parameters").get<std::string>() + ',';
  const auto has = [&](std::string_view text) { return parameters.find(text) != std::string::npos; };
  const bool weighted = (has("weight=") && !has("weight=1,")) || model.at("classifier") == "beta-kernel";
  model["shifted"] = bags > 1 || weighted || !model.at("sampler").get<std::string>().empty();
  const bool tuned = has("threshold=tuned") || (!has("threshold=") && model.at("threshold") != 0);
  if (tuned) model["tuned_for"] = "an unrecorded aim";
  if (has("calibrate=sigmoid")) model["calibration"] = "sigmoid";
  if (has("calibrate=isotonic")) model["calibration"] = "isotonic";
}

}  // namespace

json migrate_model(std::string_view bytes, Texts& states) {
  ReleasedBody body(bytes);
  json model;
  body.read<std::string>(model, {"written_by", "classifier", "sampler", "parameters"});
  body.read<std::uint64_t>(model, {"rows", "positives"});
  read_spec(body, model["spec"]);
  model["preparation"]["features"] = body.list([&](json& feature) {
    body.read<double>(feature, {"fill", "offset", "spread", "lowest", "highest"});
    body.read<std::vector<std::uint32_t>>(feature, {"levels"});
  });
  body.read<double>(model, {"threshold"});
  states = {body.next<std::string>()};

  while (!body.finished()) {
    const auto name = body.next<std::string>();
    const auto content = body.next<std::string>();
    ReleasedBody part(content);
    read_part(name, part, model, states);
  }
  infer_history(model, states.size());
  return model;
}

}  // namespace skewbench::pipeline
