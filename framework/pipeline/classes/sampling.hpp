// A sampler on rows of more than two classes. One that takes them at once does. Any other runs on the given rows:
//
// - for each class against the rest, with its rate relative to the largest class. A class gains the positives that its
//   own run adds. It loses the rows that its own run removes, and those that the run of a class no larger than it does.
// - if it turns out to be an under-sampler, for each class as the negatives against the smallest instead.
//
// A class that would lose all its rows keeps them, and so does a small one on which the sampler raises an error.
#pragma once

#include "host/method.hpp"

namespace skewbench::pipeline {

struct ClassSampling {
  const host::Method& sampler;
  const host::Settings& settings;
  const core::Samples& rows;
  std::span<const std::int32_t> categories;
  std::span<const std::string> names;  // of the classes
  std::vector<std::size_t> sizes;      // of the classes, before any sampler that came earlier
  std::uint64_t seed;
};

// The facts are means over the runs, but "rows_asked" is their sum. Each error that is passed over goes to `skips`.
host::SamplerOutput resample_classes(const ClassSampling& job, host::Remarks& remarks, std::vector<std::string>& skips);

}  // namespace skewbench::pipeline
