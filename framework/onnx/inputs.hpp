// A graph's inputs, and their way to the rows that a classifier sees.
#pragma once

#include "onnx/graph.hpp"
#include "pipeline/model_file.hpp"

namespace skewbench::onnx {

// A column's own name, unless an output has that.
std::string input_name(const data::TableSpec& spec, std::size_t feature);

// Adds an input for each feature, and gives the rows as Preparation::encode does. `levels` is from data::level_texts.
Value encode_inputs(Graph& graph, const pipeline::SavedModel& model, const std::vector<Texts>& levels);

}  // namespace skewbench::onnx
