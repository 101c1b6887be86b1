#include "synthetic.hpp"

#include <algorithm>
#include <numeric>
#include <skewbench/numerics/neighbours.hpp>

namespace skewbench::trees {

Synthesizer::Synthesizer(const Rows& rows, std::size_t label, std::size_t count, std::size_t neighbours)
    : members_(rows.of_class(rows.values, label)),
      first_(rows.edges[label]),
      columns_(rows.columns),
      neighbours_(std::min(neighbours, members_.size() - 1)),
      seeds_(members_.size()),
      values_(count * columns_),
      made_(count) {
  std::iota(seeds_.begin(), seeds_.end(), 0);
  if (count == 0 || neighbours_ == 0) return;
  const std::vector<double> values = side_by_side(members_, columns_);
  const numerics::Rows points{values.data(), members_.size(), columns_};
  const std::vector<std::ptrdiff_t> selves(seeds_.begin(), seeds_.end());
  nearest_ = numerics::nearest(points, points, neighbours_, selves);
}

std::span<const Synthesizer::NewRow> Synthesizer::make(Draws& draws) {
  // The last turn through the seeds is cut short, so those at the front are drawn at random.
  for (std::size_t i = 0; i < made_.size() % seeds_.size(); ++i)
    std::swap(seeds_[i], seeds_[i + draws.below(seeds_.size() - i)]);
  for (std::size_t i = 0; i < made_.size(); ++i) {
    const std::size_t seed = seeds_[i % seeds_.size()];
    const double* from = members_[seed];
    const double* to = neighbours_ == 0 ? from : members_[nearest_[seed * neighbours_ + draws.below(neighbours_)]];
    const double way = draws.uniform();
    double* values = &values_[i * columns_];
    for (std::size_t j = 0; j < columns_; ++j) values[j] = from[j] + way * (to[j] - from[j]);
    made_[i] = {values, first_ + seed};
  }
  return made_;
}

}  // namespace skewbench::trees
