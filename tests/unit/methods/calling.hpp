// Calls the built plugins through the host, as a study does, and makes data for them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/matrix.hpp"
#include "core/random.hpp"
#include "host/method.hpp"

namespace skewbench::testing {

struct Configured {
  host::Description description;
  host::Method method;
  host::Settings settings;
};

// From a text such as "svm:C=10,gamma=2".
Configured sampler(std::string_view spec);
Configured classifier(std::string_view spec);

// One call in a fresh session. What the method says is added to `remarks`, if given.
host::SamplerOutput resample(std::string_view spec, const core::Samples& train, std::uint64_t seed = 1,
                             host::Remarks* remarks = nullptr);
std::vector<double> fit_and_score(std::string_view spec, const core::Samples& train, const core::Matrix& rows,
                                  double positive_weight = 1, std::uint64_t seed = 1, host::Remarks* remarks = nullptr);

std::vector<double> class_weights(const core::Samples& train, double positive_weight);

// Throws if the method reported no such fact.
double fact(const host::Remarks& remarks, std::string_view name);

double normal(core::Random& random);

// Two Gaussian classes of unit variance in random order; the positives are `shift` away in every feature.
core::Samples blobs(std::size_t positives, std::size_t negatives, std::size_t features, double shift = 1.5,
                    std::uint64_t seed = 1);

// A numeric file or bundled set, with each column scaled to [0, 1] if `scaled`.
core::Samples read_samples(const std::string& name, bool scaled = true);

}  // namespace skewbench::testing
