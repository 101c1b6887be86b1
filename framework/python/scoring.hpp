// A data frame scored by a saved model, through the reader and the preparation that `predict` uses.
#pragma once

#include "pipeline/model_file.hpp"

namespace skewbench::python {

struct Scored {
  core::Matrix values;  // a row for each of the frame's
  std::vector<std::string> notices;
};

// `frame` is what _frames.write gives.
// The score alone, or else the method's further outputs. Columns that are not `named` are matched by position.
Scored score_frame(const pipeline::LiveModel& live, std::string_view frame, bool named, bool outputs,
                   const std::vector<std::string>& allow);

}  // namespace skewbench::python
