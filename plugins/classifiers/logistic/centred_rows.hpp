// Sums over the rows as the host holds them, which are never copied whole. They are centred on the way: that leaves the
// slopes as they are, and keeps the intercept from being collinear with unscaled features.
#pragma once

#include <skewbench/toolkit/blocks.hpp>

namespace skewbench::logistic {

struct CentredRows {
  MatrixView x;
  const Row& centre;

  // Each row is followed by a 1, for the intercept.
  Index width() const { return x.cols() + 1; }

  // Calls add(first, count, total) on each part of the rows, for a total of width() by `columns`. The parts that the
  // threads share out depend on the table alone, and so does the order of the additions.
  template <class Add>
  Eigen::MatrixXd sum_parts(Index columns, Add add) const {
    const Index part = std::max<Index>(8192, x.rows() / 64);
    std::vector<Eigen::MatrixXd> totals(x.rows() / part + 1, Eigen::MatrixXd::Zero(width(), columns));
    toolkit::in_blocks(x.rows(), part, [&](Index first, Index count) { add(first, count, totals[first / part]); });
    for (std::size_t i = 1; i < totals.size(); ++i) totals[0] += totals[i];
    return totals[0];
  }

  // The same, but calls add(first, rows, total) on `at_once` centred rows at a time.
  template <class Add>
  Eigen::MatrixXd sum(Index at_once, Index columns, Add add) const {
    return sum_parts(columns, [&](Index begin, Index count, Eigen::MatrixXd& total) {
      Matrix block(at_once, width());
      for (Index first = begin; first < begin + count; first += at_once) {
        auto rows = block.topRows(std::min(at_once, begin + count - first));
        for (Index i = 0; i < rows.rows(); ++i) rows.row(i).head(x.cols()) = x.row(first + i) - centre;
        rows.col(x.cols()).setOnes();
        add(first, rows, total);
      }
    });
  }
};

}  // namespace skewbench::logistic
