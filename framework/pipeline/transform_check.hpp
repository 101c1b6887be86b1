// Telling a sampler from a transform of the features, after which a classifier would train on other features than it is
// tested on.
#pragma once

#include "host/method.hpp"

namespace skewbench::pipeline {

class TransformsFeatures : public host::MethodError {
 public:
  using MethodError::MethodError;
};

// Only a sampler that replaces most rows, and some of each class, can fail. It must leave each class where it was.
void refuse_transform(const std::string& sampler, const core::Samples& given, const host::SamplerOutput& output);

}  // namespace skewbench::pipeline
