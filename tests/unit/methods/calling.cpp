#include "calling.hpp"

#include <cmath>
#include <numbers>

#include "core/text.hpp"
#include "data/source.hpp"
#include "host/registry.hpp"

namespace skewbench::testing {
namespace {

Configured configure(host::Kind kind, std::string_view spec) {
  static const host::Registry registry = host::discover();
  const std::size_t colon = spec.find(':');
  const host::Description& description = registry.get(kind, spec.substr(0, colon));
  std::vector<host::Value> values;
  if (colon != std::string_view::npos) {
    for (const std::string& pair : core::split(spec.substr(colon + 1), ',')) {
      const std::size_t equals = pair.find('=');
      values.push_back(host::parse_value(description, pair.substr(0, equals), pair.substr(equals + 1)));
    }
  }
  return {description, host::Method(description), host::complete(description, values)};
}

void scale_to_unit(core::Matrix& x) {
  for (std::size_t j = 0; j < x.columns; ++j) {
    double low = x.row(0)[j];
    double high = low;
    for (std::size_t i = 0; i < x.rows; ++i) {
      low = std::min(low, x.row(i)[j]);
      high = std::max(high, x.row(i)[j]);
    }
    for (std::size_t i = 0; i < x.rows; ++i) x.row(i)[j] = high > low ? (x.row(i)[j] - low) / (high - low) : 0;
  }
}

}  // namespace

Configured sampler(std::string_view spec) { return configure(host::Kind::sampler, spec); }
Configured classifier(std::string_view spec) { return configure(host::Kind::classifier, spec); }

host::SamplerOutput resample(std::string_view spec, const core::Samples& train, std::uint64_t seed,
                             host::Remarks* remarks) {
  const Configured configured = sampler(spec);
  host::Remarks unread;
  return configured.method.open(train).resample(configured.settings, seed, remarks != nullptr ? *remarks : unread);
}

std::vector<double> fit_and_score(std::string_view spec, const core::Samples& train, const core::Matrix& rows,
                                  double positive_weight, std::uint64_t seed, host::Remarks* remarks) {
  const Configured configured = classifier(spec);
  host::Remarks unread;
  host::Session session = configured.method.open(train);
  return session
      .fit(configured.settings, class_weights(train, positive_weight), seed, remarks != nullptr ? *remarks : unread)
      .score(rows);
}

std::vector<double> class_weights(const core::Samples& train, double positive_weight) {
  std::vector<double> weights(train.y.size());
  for (std::size_t i = 0; i < weights.size(); ++i) weights[i] = train.y[i] != 0 ? positive_weight : 1;
  return weights;
}

double fact(const host::Remarks& remarks, std::string_view name) {
  for (const auto& [reported, value] : remarks.facts)
    if (reported == name) return value;
  throw std::runtime_error("the method reported no " + std::string(name));
}

double normal(core::Random& random) {
  const double radius = std::sqrt(-2 * std::log(1 - random.uniform()));
  return radius * std::cos(2 * std::numbers::pi * random.uniform());
}

core::Samples blobs(std::size_t positives, std::size_t negatives, std::size_t features, double shift,
                    std::uint64_t seed) {
  core::Random random(seed);
  core::Samples samples{core::Matrix(positives + negatives, features), core::Labels(positives, 1)};
  samples.y.resize(positives + negatives, 0);
  random.shuffle(samples.y);
  for (std::size_t i = 0; i < samples.y.size(); ++i)
    for (double& value : samples.x.row(i)) value = normal(random) + shift * samples.y[i];
  return samples;
}

core::Samples read_samples(const std::string& name, bool scaled) {
  const auto loaded = data::load(data::resolve(name, ".", {}).front(), [](const std::string&) {});
  const core::Dataset& dataset = std::get<data::Loaded>(loaded).dataset;
  core::Samples samples{core::Matrix(dataset.rows(), dataset.columns.size()), dataset.labels};
  samples.x.values.assign(dataset.values.begin(), dataset.values.end());
  if (scaled) scale_to_unit(samples.x);
  return samples;
}

}  // namespace skewbench::testing
