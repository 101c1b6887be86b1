// One classifier's scores, from its parts.
#pragma once

#include "host/parts.hpp"
#include "onnx/graph.hpp"

namespace skewbench::onnx {

// Each gives a column for each of the parts' sums.
Value score_parts(Graph& graph, const Value& rows, const host::Parts& parts);
Value sum_trees(Graph& graph, const Value& rows, const host::Parts& parts);

}  // namespace skewbench::onnx
