#include "features.hpp"

#include <algorithm>
#include <array>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <cmath>
#include <functional>
#include <limits>

#include "passes.hpp"

namespace skewbench::trees::gradient {
namespace {

constexpr std::size_t most_sampled = 16384;
constexpr double below_all = -std::numeric_limits<double>::infinity();

std::vector<double> sample_of(const Rows& rows, std::size_t column) {
  std::vector<double> sample;
  for (std::size_t label = 0; label < rows.classes(); ++label) {
    const RowList of_class = rows.of_class(rows.values, label);
    const std::size_t taken = std::min(of_class.size(), most_sampled);
    for (std::size_t i = 0; i < taken; ++i) sample.push_back(of_class[i * of_class.size() / taken][column]);
  }
  return sample;
}

// A bin ends where it holds its share of what is left, or where each later value can have a bin of its own.
void add_thresholds(const std::vector<double>& sorted, std::vector<double>& found) {
  std::size_t steps_left = 0;
  for (std::size_t i = 1; i < sorted.size(); ++i) steps_left += sorted[i] > sorted[i - 1];
  for (std::size_t i = 1, start = 0; i < sorted.size(); ++i) {
    if (sorted[i] == sorted[i - 1]) continue;
    const std::size_t bins_left = most_bins - found.size();
    if (steps_left-- >= bins_left && (i - start) * bins_left < sorted.size() - start) continue;
    const double middle = sorted[i - 1] / 2 + sorted[i] / 2;
    found.push_back(sorted[i - 1] <= middle && middle < sorted[i] ? middle : sorted[i - 1]);
    start = i;
  }
}

// These rows search side by side, so that their loads overlap.
constexpr std::size_t team = 16;

std::array<std::size_t, team> count_below(const std::array<double, team>& values, const std::vector<double>& steps) {
  std::array<std::size_t, team> found{};
  for (std::size_t open = steps.size() + 1; open > 1; open -= open / 2) {
    const double* middle = &steps[open / 2 - 1];
#pragma GCC unroll 16
    for (std::size_t i = 0; i < team; ++i) found[i] += open / 2 * (values[i] > middle[found[i]]);
  }
  return found;
}

}  // namespace

bool Feature::has_gap_bin() const { return gap == below_all; }

bool Feature::is_sound(std::size_t columns) const {
  const bool shaped = is_number() ? source.columns.size() == 1 && steps.size() < most_bins
                                  : source.columns.size() == source.strides.size() && bin_of_step.size() > steps.size();
  return shaped && std::ranges::all_of(source.columns, [&](std::size_t column) { return column < columns; }) &&
         std::ranges::adjacent_find(steps, std::not_fn(std::less())) == steps.end();
}

void Feature::find_bins(RowList rows, std::uint8_t* bins) const {
  if (is_number()) return find_number_bins(*this, rows, bins);
  for (std::size_t first = 0; first < rows.size(); first += team) {
    const std::size_t count = std::min(team, rows.size() - first);
    std::array<double, team> values{};
    for (std::size_t i = 0; i < count; ++i) values[i] = source.key(rows[first + i]);
    const std::array places = count_below(values, steps);
    for (std::size_t i = 0; i < count; ++i) {
      const bool known = places[i] < steps.size() && steps[places[i]] == values[i];
      bins[first + i] = bin_of_step[known ? places[i] : steps.size()];
    }
  }
}

Feature number_feature(const Rows& rows, std::size_t column) {
  std::vector<double> sample = sample_of(rows, column);
  const bool has_gaps = std::erase_if(sample, [](double value) { return std::isnan(value); }) > 0;
  boost::sort::pdqsort_branchless(sample.begin(), sample.end());
  Feature feature{{{static_cast<std::uint32_t>(column)}, {}}, has_gaps ? below_all : sample[sample.size() / 2], {}, {}};
  if (has_gaps) feature.steps.push_back(below_all);
  add_thresholds(sample, feature.steps);
  return feature;
}

}  // namespace skewbench::trees::gradient
