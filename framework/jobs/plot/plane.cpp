#include "jobs/plot/plane.hpp"

#include <fmt/core.h>

#include <cmath>

#include "core/random.hpp"

namespace skewbench::jobs {

Plane::Plane(const core::Dataset& dataset, const core::Rows& train, core::Scale scale)
    : dataset_(dataset), preparation_(pipeline::learn_preparation(dataset, train, scale)) {
  for (pipeline::Feature& feature : preparation_.features) feature.shows_gaps = false;
  if (dataset.columns.size() <= 2 && std::ranges::none_of(dataset.columns, &core::Column::categorical)) return;
  constexpr std::size_t enough_for_axes = 5000;
  core::Rows sample = train;
  core::Random(0).shuffle(sample);
  sample.resize(std::min(sample.size(), enough_for_axes));
  principal_.emplace(preparation_.encode(dataset, sample).x);
}

std::string Plane::axis_label(std::size_t axis) const {
  if (principal_)
    return fmt::format("component {} ({:.0f}%{})", axis + 1, 100 * principal_->shares.at(axis),
                       axis == 0 ? " of the variance" : "");
  return axis < dimensions() ? dataset_.columns[axis].name : dataset_.target;
}

render::Point Plane::place(std::span<const double> row, std::uint8_t label) const {
  if (principal_) {
    std::vector<double> encoded(principal_->centre.size());
    preparation_.encode(row, encoded);
    return principal_->place(encoded);
  }
  const auto filled = [&](std::size_t j) { return std::isnan(row[j]) ? preparation_.features[j].fill : row[j]; };
  return {filled(0), dimensions() == 2 ? filled(1) : label};
}

void Plane::append_scaled(render::Point point, std::vector<double>& values) const {
  const std::array coordinates{point.x, point.y};
  values.insert(values.end(), coordinates.begin(), coordinates.begin() + dimensions());
  if (!projected())
    preparation_.encode(std::span(coordinates).first(dimensions()), std::span(values).last(dimensions()));
}

}  // namespace skewbench::jobs
