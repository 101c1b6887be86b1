// The fitted model: a weighted sum of nodes.
#pragma once

#include <skewbench/toolkit/blocks.hpp>

#include "nodes.hpp"

namespace skewbench::pso {

struct Network {
  Frame frame;
  Matrix nodes;
  Vector weights;

  // The mean of several networks is itself one, of all their nodes.
  void append(const Matrix& more_nodes, const Vector& more_weights) {
    const Index count = more_nodes.rows();
    nodes.conservativeResize(nodes.rows() + count, more_nodes.cols());
    nodes.bottomRows(count) = more_nodes;
    weights.conservativeResize(nodes.rows());
    weights.tail(count) = more_weights;
  }

  Vector score(const MatrixView& rows) const {
    constexpr Index block = 4096;  // all rows by all nodes could outgrow the table itself
    Vector scores = Vector::Zero(rows.rows());
    toolkit::in_blocks(rows.rows(), block, [&](Index first, Index count) {
      Eigen::MatrixXf columns;
      NodeInputs(toolkit::rows_from(rows, first, count), frame).evaluate(nodes, columns);
      for (Index i = 0; i < weights.size(); ++i)
        scores.segment(first, count) += weights[i] * columns.col(i).head(count).cast<double>();
    });
    return scores;
  }

  // In the rows' own coordinates.
  void describe(const Parts& parts) const {
    Matrix centres = Matrix::Zero(nodes.rows(), parts.columns());
    Matrix gammas = centres;
    const Index features = std::ssize(frame.features);
    for (Index i = 0; i < nodes.rows(); ++i) {
      for (Index j = 0; j < features; ++j) {
        const Index column = frame.features[j];
        if (column < 0 || column >= centres.cols()) throw std::runtime_error("the saved model is damaged");
        centres(i, column) = frame.lowest[j] + (nodes(i, j) + 0.5) * frame.range[j];
        gammas(i, column) = 1 / (nodes(i, features + j) * frame.range[j] * frame.range[j]);
      }
    }
    parts.gaussians(centres, gammas, weights, 0);
  }

  void serialize(Archive& archive) { archive(frame, nodes, weights); }
};

}  // namespace skewbench::pso
