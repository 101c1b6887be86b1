// Quick tests of whether the rows of a group are alike. A model can recall a test row's label from its group only if
// both labels and features are, so most candidates for a group are dismissed here, with no forest grown.
#pragma once

#include "data/audit/excerpt.hpp"

namespace skewbench::data::audit {

struct Likeness {
  double correlation = 0;  // between two rows of one group
  double z = 0;            // its distance from 0, in standard errors

  bool passes(double least_correlation, double least_z) const { return correlation > least_correlation && z > least_z; }
};

// `groups` has a number for each of the excerpt's rows.
Likeness likeness_of_labels(const Excerpt& excerpt, const core::Rows& groups);

// Within each class, of the column that is most clearly alike.
Likeness likeness_of_features(const Excerpt& excerpt, const std::vector<std::size_t>& columns,
                              const core::Rows& groups);

// How much more rows of one value share their label than rows of adjacent values do. It is near 0 for a measurement,
// however strong, and near 1 for a number that names an entity.
Likeness likeness_beyond_next_value(const Ranked& column);

}  // namespace skewbench::data::audit
