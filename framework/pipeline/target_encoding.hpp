// A category of many levels as one number: how far a level's rows raise or lower the log-odds of a positive
// (Micci-Barreca 2001, with the smoothing of a beta-binomial model).
#pragma once

#include "core/matrix.hpp"

namespace skewbench::pipeline {

struct TargetEncoding {
  std::vector<double> codes;  // by level; empty for a feature that is not encoded so

  // 0 for a missing value and for a level that training lacks.
  double encode(double level) const {
    return level >= 0 && level < static_cast<double>(codes.size()) ? codes[static_cast<std::size_t>(level)] : 0;
  }

  void fields(auto& visit) { visit(codes); }
};

TargetEncoding learn_target_encoding(const core::Dataset& dataset, const core::Rows& train, std::size_t column);

// The training rows' own codes, none of which depends on its row's label. Each is learnt from other parts of the rows:
// from the earlier ones where rows have times, and never from the row's own group.
std::vector<double> cross_fitted_codes(const core::Dataset& dataset, const core::Rows& train, std::size_t column);

}  // namespace skewbench::pipeline
