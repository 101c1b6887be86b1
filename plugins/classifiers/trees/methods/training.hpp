// The training rows, from the SDK's view to the learner's.
#pragma once

#include <cmath>
#include <skewbench/sdk.hpp>

#include "../learner.hpp"

namespace skewbench::trees {

// A row without weight is left out. The table then holds other rows than in the session's other fits, and is not
// shared.
inline Training training(const DataView& train, const Shape& shape, Random& random) {
  Training result{{static_cast<std::size_t>(train.features())}, {}, shape, random.bits(), {}};
  Rows& rows = result.rows;
  const Vector weights = train.weights();
  // A power of two keeps their ratios exact, and every sum in range.
  result.weight_scale = std::ldexp(1, -std::ilogb(std::max(weights.maxCoeff(), 1e-300)));
  rows.values.reserve(train.rows());
  result.weights.reserve(train.rows());
  std::vector<Indices> of_class(train.classes());
  for (Index row = 0; row < train.rows(); ++row)
    if (weights[row] > 0) of_class[train.label(row)].push_back(row);
  for (std::size_t label = 0; label < of_class.size(); ++label) {
    if (of_class[label].empty() || rows.columns == 0)
      throw std::runtime_error("trees need a column, and rows of every class with weights above 0");
    for (const Index row : of_class[label]) {
      rows.add(train.x().data() + row * train.features(), label);
      result.weights.push_back(std::max(weights[row] * result.weight_scale, 1e-100));
    }
  }

  const bool complete = std::ssize(rows.values) == train.rows();
  result.find_table = [&train, complete, own = std::shared_ptr<Table>()](const Training& self) mutable -> const Table& {
    const auto make = [&] { return Table(self.rows, self.shape.joins_runs(), threads()); };
    return complete ? train.shared(make, self.shape.joins_runs()) : *(own = std::make_shared<Table>(make()));
  };
  return result;
}

}  // namespace skewbench::trees
