#include "effects/background.hpp"

#include <cmath>

#include "core/random.hpp"

namespace skewbench::effects {
namespace {

std::vector<double> typical_values(const pipeline::Preparation& preparation) {
  std::vector<double> values(preparation.features.size());
  for (std::size_t k = 0; k < values.size(); ++k)
    values[k] = preparation.target_encoded(k) ? NAN : preparation.features[k].fill;
  return values;
}

}  // namespace

std::vector<double> mean_row(const pipeline::SavedModel& model) {
  std::vector<double> row(model.preparation.width());
  model.preparation.encode(typical_values(model.preparation), row);
  return row;
}

core::Matrix background(const pipeline::SavedModel& model, std::size_t rows) {
  core::Matrix encoded(rows, model.preparation.width());
  for (std::size_t i = 0; i < rows; ++i) std::ranges::copy(mean_row(model), encoded.row(i).begin());
  return encoded;
}

std::string_view name_of_background(const pipeline::SavedModel& /*model*/) {
  return "a row of the training means and commonest levels";
}

}  // namespace skewbench::effects
