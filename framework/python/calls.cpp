#include "python/calls.hpp"

#include "core/bytes.hpp"
#include "core/error.hpp"
#include "host/library.hpp"
#include "host/registry.hpp"
#include "pipeline/classes/sampling.hpp"

namespace skewbench::python {
namespace {

struct SavedBag {
  pipeline::Decomposition decomposition;
  std::vector<std::string> states;

  void fields(auto& visit) { visit(decomposition, states); }
};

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

host::SamplerOutput Call::resample(const core::Samples& train, std::span<const std::int32_t> categories,
                                   host::Remarks& remarks) const {
  const host::Settings settings = start(*this, false);
  const host::Method sampler(method);
  if (train.classes == 2) return sampler.open(train, categories).resample(settings, seed, remarks);
  const std::vector<std::size_t> sizes = core::class_sizes(train.y, train.classes);
  std::vector<std::string> skips;
  host::SamplerOutput sample =
      pipeline::resample_classes({sampler, settings, train, categories, classes, sizes, seed}, remarks, skips);
  remarks.notices.insert(remarks.notices.end(), skips.begin(), skips.end());
  return sample;
}

Trained::Trained(const Call& call, Lesson lesson, host::Remarks& remarks) : lesson_(std::move(lesson)) {
  const host::Settings settings = start(call, !lesson_.weights.empty());
  const host::Method classifier(call.method);
  const core::Samples& rows = lesson_.rows;
  for (const auto& [name, levels] : lesson_.columns) table_.columns.push_back({name.c_str(), levels});

  const std::vector<std::size_t> sizes = core::class_sizes(rows.y, rows.classes);
  pipeline::Scheme scheme = pipeline::own_scheme(classifier, settings, sizes);
  if (rows.classes > 2 && !lesson_.decompose.empty())
    scheme = lesson_.decompose == "ovo" ? pipeline::Scheme::ovo : pipeline::Scheme::ovr;
  bag_.decomposition = {rows.classes, scheme, call.method.log_odds, pipeline::parts_of(scheme, sizes)};

  for (const pipeline::Part& part : bag_.decomposition.parts) {
    sessions_.emplace_back(classifier, part, rows, std::span<const std::int32_t>(),
                           table_.columns.empty() ? nullptr : &table_);
    bag_.models.push_back(sessions_.back().fit(settings, lesson_.weights, call.seed, remarks));
    if (!call.method.saves) continue;
    // A loaded model scores the same and has no session, whose caches are often far larger than the model.
    bag_.models.back() = classifier.load(bag_.models.back().save());
    sessions_.pop_back();
  }
}

Trained::Trained(const host::Description& method, std::string_view saved, std::size_t classes) {
  SavedBag parts = classes == 2 ? SavedBag{{}, {std::string(saved)}} : core::unpack<SavedBag>(saved);
  bag_ = pipeline::load_bag(host::Method(method), std::move(parts.decomposition), parts.states);
}

std::string Trained::save() const {
  SavedBag parts{bag_.decomposition, {}};
  for (const host::Model& model : bag_.models) parts.states.push_back(model.save());
  return parts.decomposition.classes == 2 ? parts.states.front() : core::pack(parts);
}

}  // namespace skewbench::python
