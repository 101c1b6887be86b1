// Tunable Gaussian nodes, in coordinates where the training rows span -1/2 to 1/2 in every feature.
// A node is one row of a matrix: its centre in each feature, then its variance in each.
#pragma once

#include <algorithm>
#include <skewbench/sdk/archive.hpp>
#include "node_columns.hpp"

namespace skewbench::pso {

// The way into those coordinates. A constant feature has no range, and is left out.
struct Frame {
  Indices features;
  std::vector<double> lowest;
  std::vector<double> range;

  static Frame around(const MatrixView& x) {
    Frame frame;
    const Row low = x.colwise().minCoeff();
    const Row high = x.colwise().maxCoeff();
    for (Index j = 0; j < x.cols(); ++j) {
      if (high[j] == low[j]) continue;
      frame.features.push_back(j);
      frame.lowest.push_back(low[j]);
      frame.range.push_back(high[j] - low[j]);
    }
    return frame;
  }

  void serialize(Archive& archive) { archive(features, lowest, range); }
};

// Rows in the frame, laid out for the SIMD loop.
class NodeInputs {
 public:
  NodeInputs(const MatrixView& x, const Frame& frame)
      : rows_(numerics::whole_blocks(x.rows())),
        features_(frame.features.size()),
        values_(Eigen::VectorXf::Zero(static_cast<Index>(rows_ * features_))) {
    constexpr double far = 1e9;  // beyond every node, and its square still fits single precision
    const numerics::BlockedRows layout = blocked();
    for (Index i = 0; i < x.rows(); ++i) {
      for (std::size_t j = 0; j < features_; ++j) {
        const double value = (x(i, frame.features[j]) - frame.lowest[j]) / frame.range[j] - 0.5;
        values_[static_cast<Index>(layout.place(i, j))] = static_cast<float>(std::clamp(value, -far, far));
      }
    }
  }

  Index features() const { return static_cast<Index>(features_); }

  // One column a node. `columns` is reused from call to call.
  void evaluate(const Matrix& nodes, Eigen::MatrixXf& columns) const {
    const Index m = features();
    Eigen::ArrayXXf shapes = nodes.transpose().cast<float>();
    for (auto shape : shapes.colwise()) {
      shape.head(m).swap(shape.tail(m));
      shape.head(m) = shape.head(m).sqrt().inverse();
      shape.tail(m) *= shape.head(m);
    }
    columns.resize(static_cast<Index>(rows_), nodes.rows());
    numerics::node_columns(blocked(), shapes.data(), nodes.rows(), columns.data());
  }

 private:
  numerics::BlockedRows blocked() const { return {values_.data(), rows_, features_}; }

  std::size_t rows_;
  std::size_t features_;
  Eigen::VectorXf values_;
};

}  // namespace skewbench::pso
