// An SVG of a data set's rows and of those that a sampler made.
#pragma once

#include <functional>

#include "core/matrix.hpp"

namespace skewbench::report {

struct Resampling {
  const core::Dataset& dataset;
  std::string sampler;
  const core::Samples& original;        // the training rows, encoded as the added ones are
  std::span<const std::uint32_t> kept;  // a row may come several times
  const core::Samples& added;
  std::function<std::vector<double>(std::span<const double>)> decode;  // an encoded row in the file's units
};

std::string plot(const Resampling& resampling);

}  // namespace skewbench::report
