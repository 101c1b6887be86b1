// A category of many levels as one number: how far a level's rows raise or lower the log-odds of a positive
// (Micci-Barreca 2001, with the smoothing of a beta-binomial model). With more than two classes, one number for each
// class against the rest.
#pragma once

#include "core/matrix.hpp"

namespace skewbench::pipeline {

struct TargetEncoding {
  std::vector<double> codes;  // `width` for each level; empty for a feature that is not encoded so
  std::size_t width = 1;

  // Writes `width` numbers, and gives their end. They are 0 for a missing value and for a level that training lacks.
  double* encode(double level, double* encoded) const {
    const bool known = level >= 0 && level * static_cast<double>(width) < static_cast<double>(codes.size());
    return known ? std::copy_n(&codes[static_cast<std::size_t>(level) * width], width, encoded)
                 : std::fill_n(encoded, width, 0.0);
  }

  void fields(auto& visit) { visit(codes, width); }
};

TargetEncoding learn_target_encoding(const core::Dataset& dataset, const core::Rows& train, std::size_t column);

// The training rows' own codes, none of which depends on its row's label. Each is learnt from other parts of the rows:
// from the earlier ones where rows have times, and never from the row's own group. `code` counts up to the width.
std::vector<double> cross_fitted_codes(const core::Dataset& dataset, const core::Rows& train, std::size_t column,
                                       std::size_t code);

}  // namespace skewbench::pipeline
