#include "python/calls.hpp"

#include "core/error.hpp"
#include "host/library.hpp"
#include "host/registry.hpp"

namespace skewbench::python {
namespace {

host::Settings start(const Call& call, bool weighted) {
  std::vector<host::Value> values;
  values.reserve(call.parameters.size());
  core::at(call.method.name, [&] {
    for (const auto& [name, text] : call.parameters) values.push_back(host::parse_value(call.method, name, text));
  });
  host::Settings settings = host::complete(call.method, std::move(values));
  host::Method(call.method).prepare(settings, weighted);
  return settings;
}

}  // namespace

host::Description describe_method(const std::string& library, host::Kind kind, const std::string& name) {
  host::Registry registry;
  try {
    for (const sb_method& method : host::load_library(library))
      registry.methods.push_back(host::describe(method, library));
    return registry.get(kind, name);
  } catch (const std::runtime_error& error) {
    throw core::Refusal("{}: {}", library, error.what());
  }
}

host::SamplerOutput Call::resample(const core::Samples& train, host::Remarks& remarks) const {
  const host::Settings settings = start(*this, false);
  return host::Method(method).open(train, categories).resample(settings, seed, remarks);
}

Trained::Trained(const Call& call, core::Samples train, std::span<const double> weights, host::Remarks& remarks)
    : train_(std::move(train)) {
  const host::Settings settings = start(call, !weights.empty());
  const host::Method method(call.method);
  session_ = method.open(train_, call.categories);
  model_ = session_->fit(settings, weights, call.seed, remarks);
  if (!call.method.saves) return;
  // A loaded model scores the same and has no session, whose caches are often far larger than the model.
  model_ = method.load(model_->save());
  session_.reset();
  train_ = {};
}

Trained::Trained(const host::Description& method, std::string_view saved) : model_(host::Method(method).load(saved)) {}

}  // namespace skewbench::python
