// A saved model as one ONNX file: its preparation, classifier, calibrator and threshold.
#pragma once

#include "onnx/graph.hpp"
#include "pipeline/model_file.hpp"

namespace skewbench::onnx {

// The classifier must offer export/1, and `levels` is from data::level_texts. Throws std::length_error past 2 GB.
std::string write_model(const pipeline::LiveModel& live, const std::vector<Texts>& levels);

}  // namespace skewbench::onnx
