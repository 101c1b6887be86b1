// The smoothing parameter of a Gaussian kernel density estimate, by least-squares cross-validation.
#pragma once

#include <cstddef>
#include <skewbench/numerics/points.hpp>
#include <span>

namespace skewbench::pdfos {

// The sigma of `grid` with the lowest M(sigma). The rows are whitened, and lie in a space of `dimensions`.
double best_sigma(numerics::Rows whitened, std::size_t dimensions, std::span<const double> grid);

}  // namespace skewbench::pdfos
