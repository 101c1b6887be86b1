// Where a table's rows lie in a picture.
#pragma once

#include "pipeline/preparation.hpp"
#include "render/scatter.hpp"

namespace skewbench::jobs {

// One or two columns of numbers are shown as they are. Any other table is encoded and scaled as for a method, and
// shown by its first two principal components.
class Plane {
 public:
  Plane(const core::Dataset& dataset, const core::Rows& train, core::Scale scale);

  bool projected() const { return principal_.has_value(); }
  std::size_t dimensions() const { return projected() ? 2 : preparation_.features.size(); }
  std::string axis_label(std::size_t axis) const;

  // Of a row in the source's units. Beside a single column, the class is the second coordinate.
  render::Point place(std::span<const double> row, std::uint8_t label) const;

  // Appends a point's coordinates as a classifier is to see them.
  void append_scaled(render::Point point, std::vector<double>& values) const;

 private:
  const core::Dataset& dataset_;
  pipeline::Preparation preparation_;
  std::optional<render::PrincipalPlane> principal_;
};

}  // namespace skewbench::jobs
