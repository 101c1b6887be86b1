// In a file of its own, since Boost.Math and Eigen together are slow to compile.
#include "quantile.hpp"

#include <boost/math/special_functions/beta.hpp>

namespace skewbench::beta {

double quantile(double alpha, double beta, double probability) {
  namespace policies = boost::math::policies;
  return boost::math::ibeta_inv(alpha, beta, probability, policies::make_policy(policies::promote_double<false>()));
}

}  // namespace skewbench::beta
