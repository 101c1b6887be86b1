// The audit's own learner: a few extremely randomised trees (Geurts, Ernst and Wehenkel 2006), grown on ranks.
#pragma once

#include "data/audit/excerpt.hpp"

namespace skewbench::data::audit {

// The AUC when rows are shuffled between training and test, and when groups are kept apart.
struct Fall {
  double shuffled = 0.5;
  double apart = 0.5;
  double chance = 0;  // a difference that noise seldom passes

  double size() const { return shuffled - apart; }
  bool matters() const;
};

// `groups` has a number for each of the excerpt's rows, and `order` lists these rows so that the like ones are
// neighbours.
Fall measure_fall(const Excerpt& excerpt, const std::vector<std::size_t>& columns, const core::Rows& groups,
                  const core::Rows& order);

}  // namespace skewbench::data::audit
