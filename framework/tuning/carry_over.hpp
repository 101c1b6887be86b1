// A threshold is tuned on the scores of inner models, and used on those of a final one, whose scale may differ: a
// booster stops at another round, or a weak SVM has another intercept.
#pragma once

#include "stats/metrics.hpp"

namespace skewbench::tuning {

// The threshold for the final model, given its scores on its `own` training rows and what `threshold` did on the inner
// test rows. It moves only where those scores show that its rate of false alarms would be another.
double carry_over(double threshold, const stats::Confusion& inner, const stats::ScoredRows& own, bool log_odds);

}  // namespace skewbench::tuning
