// A saved model as ONNX, for a service that has no Skewbench.
#pragma once

#include "jobs/intake.hpp"

namespace skewbench::jobs {

struct Exported {
  std::string onnx;
  core::Findings findings;
};

// `levels` reads the training table, or is null. It is needed where the model has only hashes of a category's levels.
// Refuses a classifier without export/1.
Exported export_model(const pipeline::LiveModel& live, data::SpecReader* levels);

}  // namespace skewbench::jobs
