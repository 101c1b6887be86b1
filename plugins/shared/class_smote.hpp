// SMOTE for any one of several classes.
#pragma once

#include <skewbench/toolkit/interpolation.hpp>

namespace skewbench::shared {

inline Matrix smote_of_class(const DataView& train, Index label, Index count, Index k, Random& random) {
  if (count == 0) return {};
  const Matrix members = train.x()(train.class_rows(label), Eigen::indexing::all);
  const Index used = std::min(k, members.rows() - 1);
  if (used == 0) {
    train.notice("a class has only one row, so its new rows are copies of it.");
    return members.replicate(count, 1);
  }
  if (used < k) train.notice("a class has too few rows for k=" + std::to_string(k) + ", so k was lowered for it.");
  const toolkit::Neighbours near = toolkit::nearest_others(members, used);
  const auto partner_of = [&](Index seed) { return near(seed, random.index(used)); };
  return toolkit::interpolate(members, count, Vector::Ones(members.rows()), random, partner_of);
}

}  // namespace skewbench::shared
