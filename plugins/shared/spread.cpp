#include "spread.hpp"

#include <Eigen/Eigenvalues>
#include <cmath>
#include <stdexcept>

namespace skewbench::shared {

Spread spread_of(const Matrix& rows, double tolerance) {
  // Taking a row off first makes a constant feature exactly 0, which subtracting its rounded mean would not.
  Matrix centred = rows.rowwise() - rows.row(0);
  centred.rowwise() -= centred.colwise().mean().eval();
  const double unit = centred.size() == 0 ? 0 : centred.cwiseAbs().maxCoeff();
  if (unit == 0) return {Matrix(0, rows.cols()), Row(0), Matrix(rows.rows(), 0)};
  centred /= unit;

  // X'X and XX' have the same eigenvalues above 0, so the smaller of them will do.
  const bool wide = rows.cols() > rows.rows();
  const Matrix tall = wide ? Matrix(centred.transpose()) : centred;
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(Matrix(tall.transpose() * tall));
  if (solver.info() != Eigen::Success) throw std::runtime_error("the class's covariance has no eigenvectors");
  const Vector& values = solver.eigenvalues();  // ascending
  const Index rank = (values.array() > tolerance * values.maxCoeff()).count();
  const Row lengths = values.tail(rank).cwiseSqrt().transpose();

  Matrix axes = solver.eigenvectors().rightCols(rank).transpose();
  if (wide) axes = Matrix(axes * centred).array().colwise() / lengths.transpose().array();
  for (Index j = 0; j < rows.cols(); ++j)
    if (centred.col(j).isZero(0)) axes.col(j).setZero();
  const Matrix coordinates = centred * Matrix(axes.transpose());
  return {axes, lengths * (unit / std::sqrt(static_cast<double>(rows.rows() - 1))), coordinates * unit};
}

}  // namespace skewbench::shared
