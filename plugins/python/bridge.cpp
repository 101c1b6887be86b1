// The Python bridge: a sampler and a classifier that hand each call to an object in the user's own interpreter.
// It is written on the C ABI because its parameters and abilities are known only once that object is loaded.
// skewbench_calling.py lists the requests.
#include <skewbench/abi.h>

#include <array>
#include <cstdint>
#include <cstring>
#include <memory>
#include <skewbench/sdk/guard.hpp>
#include <stdexcept>
#include <utility>

#include "pool.hpp"

namespace skewbench::python {
namespace {

using detail::guarded;

template <class T>
std::string bytes(const T* items, std::size_t count) {
  return {reinterpret_cast<const char*>(items), count * sizeof(T)};
}

template <class T>
std::vector<T> items(const std::string& bytes) {
  std::vector<T> result(bytes.size() / sizeof(T));
  if (!result.empty()) std::memcpy(result.data(), bytes.data(), result.size() * sizeof(T));
  return result;
}

std::string values(const sb_matrix& x) { return bytes(x.values, x.rows * x.columns); }

// A request that makes an object from the settings, and the interpreter to send it to.
struct Request {
  Request(const sb_settings& settings, Message head) : message(std::move(head)) {
    std::string target;
    Message keywords;
    for (std::size_t i = 0; i < settings.count; ++i) {
      const sb_value& value = settings.values[i];
      if (value.type == SB_JSON)
        keywords.insert(keywords.end(), {value.name, value.text});
      else
        target = value.text;
    }
    if (target.empty())
      throw std::runtime_error("needs the class to run. Add python=module.Class or python=file.py:Class.");
    message.insert(message.end(), {settings.folder, target, std::to_string(settings.seed)});
    message.insert(message.end(), keywords.begin(), keywords.end());
    interpreter = interpreter_for(settings.folder, target);
  }

  Message send(const sb_host* host) const { return interpreter->call(message, host); }

  Message message;
  std::shared_ptr<Interpreter> interpreter;
};

struct Model {
  std::shared_ptr<Interpreter> interpreter;
  std::string key;
};

template <std::uint32_t kind>
int prepare(const sb_settings* settings, int weighted, const sb_host* host) {
  return guarded(host, [&] {
    const Message head{"prepare", kind == SB_SAMPLER ? "sampler" : "classifier", weighted != 0 ? "weighted" : ""};
    const std::string greeting = Request(*settings, head).send(host).at(0);
    host->write(host->context, greeting.data(), greeting.size());
  });
}

int resample(void* /*session*/, const sb_data* train, const sb_settings* settings, const sb_host* host) {
  return guarded(host, [&] {
    const Message reply =
        Request(*settings, {"resample", values(train->x), bytes(train->labels, train->x.rows)}).send(host);
    const auto kept = items<std::size_t>(reply.at(0));
    const auto x = items<double>(reply.at(1));
    const auto labels = items<std::uint8_t>(reply.at(2));
    const sb_data added{{x.data(), labels.size(), train->x.columns}, labels.data()};
    host->sample(host->context, kept.data(), kept.size(), &added);
  });
}

int fit(void* /*session*/, const sb_data* train, const double* weights, const sb_settings* settings,
        const sb_host* host, void** model) {
  return guarded(host, [&] {
    const std::size_t rows = train->x.rows;
    const Request request(*settings, {"fit", values(train->x), bytes(train->labels, rows), bytes(weights, rows)});
    *model = new Model{request.interpreter, request.send(host).at(0)};
  });
}

int score(const void* fitted, const sb_matrix* rows, const sb_host* host, double* scores) {
  return guarded(host, [&] {
    if (rows->rows == 0) return;  // scikit-learn refuses an empty batch
    const auto& model = *static_cast<const Model*>(fitted);
    const Message reply =
        model.interpreter->call({"score", model.key, values(*rows), std::to_string(rows->rows)}, host);
    reply.at(0).copy(reinterpret_cast<char*>(scores), rows->rows * sizeof(double));
    if (const double threshold = items<double>(reply.at(1)).at(0); threshold != 0)
      host->fact(host->context, "own_threshold", threshold);
  });
}

int wants_classes(const sb_settings* settings, const sb_host* host, int* answer) {
  return guarded(host, [&] { *answer = Request(*settings, {"wants_classes"}).send(host).at(0).empty() ? 0 : 1; });
}

int score_classes(const void* fitted, const sb_matrix* rows, std::size_t classes, const sb_host* host, double* scores) {
  return guarded(host, [&] {
    if (rows->rows == 0) return;
    const auto& model = *static_cast<const Model*>(fitted);
    const Message request{"score_classes", model.key, values(*rows), std::to_string(rows->rows),
                          std::to_string(classes)};
    model.interpreter->call(request, host)
        .at(0)
        .copy(reinterpret_cast<char*>(scores), rows->rows * classes * sizeof(double));
  });
}

void release(void* fitted) {
  const std::unique_ptr<Model> model(static_cast<Model*>(fitted));
  try {
    model->interpreter->call({"release", model->key});
  } catch (const std::exception&) {
    // The model went with its interpreter.
  }
}

template <std::uint32_t kind>
const void* extension(const char* text) {
  static constexpr sb_prepare functions{prepare<kind>};
  static constexpr sb_classes classes{wants_classes, kind == SB_CLASSIFIER ? score_classes : nullptr};
  const std::string_view name = text;
  if (name == SB_CLASSES) return &classes;
  const bool offered = name == SB_PREPARE || name == SB_UNDECLARED || (kind == SB_CLASSIFIER && name == SB_WEIGHTS);
  return offered ? &functions : nullptr;
}

constexpr sb_parameter which_class{"python", "module.Class, file.py:Class or a pickled estimator; other keys go to it",
                                   SB_TEXT,  nullptr,
                                   0,        0,
                                   0,        nullptr,
                                   nullptr};

constexpr std::array<sb_method, 2> methods{{
    {SB_SAMPLER, "python", "Any Python class with fit_resample", nullptr, &which_class, 1, nullptr, nullptr, resample,
     nullptr, nullptr, nullptr, extension<SB_SAMPLER>},
    {SB_CLASSIFIER, "python", "Any Python class with fit, and decision_function or predict_proba", nullptr,
     &which_class, 1, nullptr, nullptr, nullptr, fit, score, release, extension<SB_CLASSIFIER>},
}};

constexpr sb_plugin plugin{SB_ABI_VERSION, methods.size(), methods.data()};

}  // namespace
}  // namespace skewbench::python

extern "C" const sb_plugin* skewbench_plugin() { return &skewbench::python::plugin; }
