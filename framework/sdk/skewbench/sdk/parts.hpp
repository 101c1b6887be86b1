// Describing a model as plain parts, which gives it ONNX export and, for lines and trees, exact effects:
//
//   void describe(const Parts& parts) const { parts.linear(slopes, intercept); }
//
// The parts add up to the score. With more than two classes, `sum` is the class whose score a part adds to.
// abi.h has the formulas, under export/1.
#pragma once

#include <skewbench/abi.h>

#include <skewbench/sdk/types.hpp>
#include <span>
#include <stdexcept>

namespace skewbench {

class Parts {
 public:
  explicit Parts(const sb_parts& host) : host_(host) {}

  Index columns() const { return static_cast<Index>(host_.columns); }

  void linear(const Row& slopes, double intercept, Index sum = 0) const {
    require(slopes.size() == columns(), "there must be one slope a column");
    host_.linear(host_.context, sum, slopes.data(), intercept);
  }

  // `gammas` has one number for each of the centres' values.
  void gaussians(const Matrix& centres, const Matrix& gammas, const Vector& weights, double bias, Index sum = 0) const {
    require(weights.size() == centres.rows(), "there must be one weight a centre");
    const sb_matrix plain_centres = plain(centres);
    const sb_matrix plain_gammas = plain(gammas);
    host_.gaussians(host_.context, sum, &plain_centres, &plain_gammas, weights.data(), bias);
  }

  void gaussians(const Matrix& centres, double gamma, const Vector& weights, double bias, Index sum = 0) const {
    gaussians(centres, Matrix::Constant(1, 1, gamma), weights, bias, sum);
  }

  // `answers` has a row for each node, and a column for each sum that the tree adds to.
  void tree(std::span<const sb_node> nodes, const Matrix& answers, Index sum = 0) const {
    require(answers.rows() == std::ssize(nodes), "there must be one row of answers a node");
    const sb_matrix plain_answers = plain(answers);
    host_.tree(host_.context, sum, nodes.data(), &plain_answers);
  }

  std::uint32_t lookup(const sb_lookup& table) const { return host_.lookup(host_.context, &table); }

  void shares(double total, double margin) const { host_.shares(host_.context, total, margin); }

 private:
  static sb_matrix plain(const Matrix& matrix) {
    return {matrix.data(), static_cast<std::size_t>(matrix.rows()), static_cast<std::size_t>(matrix.cols())};
  }

  static void require(bool holds, const char* rule) {
    if (!holds) throw std::runtime_error(rule);
  }

  const sb_parts& host_;
};

}  // namespace skewbench
