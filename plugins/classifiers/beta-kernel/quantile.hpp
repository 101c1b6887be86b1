#pragma once

namespace skewbench::beta {

// The value that a Beta(alpha, beta) variable stays below with this probability.
double quantile(double alpha, double beta, double probability);

}  // namespace skewbench::beta
