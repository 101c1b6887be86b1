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

double rare_level(const data::FeatureSpec& feature, const stats::Bins& bins, core::Random& random) {
  core::Rows rare;
  for (std::uint32_t level = 0; level < feature.levels.size(); ++level)
    if (!std::ranges::binary_search(bins.levels, level)) rare.push_back(level);
  return rare.empty() ? 0 : rare[random.index(rare.size())];
}

// The value below which this share of the bins' weight lies, with the gaps last.
double value_at(double share, const data::FeatureSpec& feature, const stats::Bins& bins, core::Random& random) {
  std::size_t bin = 0;
  for (; bin + 1 < bins.shares.size() && share >= bins.shares[bin]; ++bin) share -= bins.shares[bin];
  if (bin + 1 == bins.shares.size()) return NAN;
  if (!feature.categorical()) return bins.means.at(bin);
  return bin < bins.levels.size() ? bins.levels[bin] : rare_level(feature, bins, random);
}

}  // namespace

std::vector<double> mean_row(const pipeline::SavedModel& model) {
  std::vector<double> row(model.preparation.width());
  model.preparation.encode(typical_values(model.preparation), row);
  const std::vector<double>& sampled = model.baseline.encoded_means;
  if (sampled.empty()) return row;
  // That has the numbers' exact means already.
  const std::vector<std::vector<std::size_t>> columns = model.preparation.columns_of_features();
  for (std::size_t k = 0; k < columns.size(); ++k)
    for (const std::size_t j : std::span(columns[k]).subspan(model.spec.features[k].categorical() ? 0 : 1))
      row[j] = sampled[j];
  return row;
}

core::Matrix background(const pipeline::SavedModel& model, std::size_t rows) {
  std::vector<std::vector<double>> sources(rows, typical_values(model.preparation));
  core::Random random(2);
  std::vector<double> shares(rows);
  for (std::size_t i = 0; i < rows; ++i) shares[i] = (static_cast<double>(i) + 0.5) / static_cast<double>(rows);
  for (std::size_t k = 0; k < model.baseline.features.size(); ++k) {
    random.shuffle(shares);
    for (std::size_t i = 0; i < rows; ++i)
      sources[i][k] = value_at(shares[i], model.spec.features[k], model.baseline.features[k], random);
  }
  core::Matrix encoded(rows, model.preparation.width());
  for (std::size_t i = 0; i < rows; ++i) model.preparation.encode(sources[i], encoded.row(i));
  return encoded;
}

std::string_view name_of_background(const pipeline::SavedModel& model) {
  return model.baseline.features.empty() ? "a row of the training means and commonest levels"
                                         : "rows made up from the model's bins of each training column";
}

}  // namespace skewbench::effects
