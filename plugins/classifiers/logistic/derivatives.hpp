// The loss of two classes and its derivatives, where the table is narrow enough for a whole Hessian.
#pragma once

#include <span>

namespace skewbench::logistic {

// There is a row for each of the `costs`, which are C·w with the sign of the row's class. Each row is taken less
// `centre`, and followed by a 1. `sums` has as many rows as `point` and is laid out by columns. They gain the Hessian's
// lower triangle, then minus the gradient, and at the head of one more column the loss.
void add_derivatives(const double* rows, std::span<const double> costs, const double* centre,
                     std::span<const double> point, double* sums);

}  // namespace skewbench::logistic
