// The chances that one method is better than, as good as, or worse than another, after Benavoli, Corani, Demšar and
// Zaffalon, "Time for a change", JMLR 18, 2017. A difference of at most `rope` either way counts as none. With a
// rope of 0 nothing does, and a tie counts half for each side, as in their baycomp.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace skewbench::stats {

struct Chances {
  double better = 0;  // the difference is above the rope
  double equal = 0;
  double worse = 0;
};

// The signed-rank test, for one difference from each data set. Its draws from the posterior do not depend on the
// differences, so that all comparisons over so many data sets share them. A chance has a standard error below 0.004.
class SignedRankPosterior {
 public:
  SignedRankPosterior(std::size_t datasets, std::uint64_t seed);

  Chances chances(std::span<const double> differences, double rope) const;

 private:
  std::vector<float> weights_;  // for each draw, the prior's weight and then each data set's, not normalised
};

// The correlated t-test, for the differences on the folds of one data set. It needs two.
Chances correlated_t(std::span<const double> differences, double test_rows_per_training_row, double rope);

// The shares of these differences that lie above, within and below the rope.
Chances shares(std::span<const double> differences, double rope);

}  // namespace skewbench::stats
