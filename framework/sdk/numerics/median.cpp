#include <algorithm>
#include <bit>
#include <cmath>
#include <iterator>
#include <limits>
#include <skewbench/numerics/neighbours.hpp>

#include "packed.hpp"
#include "sampling.hpp"

namespace skewbench::numerics {
namespace {

constexpr std::size_t median_sample = 256;

// The median of those above 0, or else 0. Positive floats are ordered as their bits are, so counting the leading bits
// leaves only a few of them to be compared.
float positive_median(std::span<const float> values) {
  constexpr int trailing_bits = 19;
  const auto bin_of = [](float value) {
    return value > 0 ? 1 + (std::bit_cast<std::uint32_t>(value) >> trailing_bits) : 0;
  };
  std::vector<std::size_t> sizes(1 + (std::size_t{1} << (31 - trailing_bits)));
  for (const float value : values) ++sizes[bin_of(value)];
  if (sizes[0] == values.size()) return 0;
  std::size_t rank = (values.size() - sizes[0] - 1) / 2;
  std::size_t bin = 1;
  for (; rank >= sizes[bin]; ++bin) rank -= sizes[bin];
  std::vector<float> near;
  std::ranges::copy_if(values, std::back_inserter(near), [&](float value) { return bin_of(value) == bin; });
  std::nth_element(near.begin(), near.begin() + rank, near.end());
  return near[rank];
}

// From each of the first `sources` points to those after it; 0 if there are only equal points.
double median_from(const Points& points, std::size_t sources) {
  Floats block(sources * points.stride());
  packed_distances(points, 0, sources, points, block);
  std::vector<float> distances;
  distances.reserve(block.size() / 2);
  for (std::size_t i = 0; i < sources; ++i) {
    const float* const row = &block[i * points.stride()];
    distances.insert(distances.end(), row + i + 1, row + points.size());
  }
  return std::sqrt(static_cast<double>(positive_median(distances))) * points.frame().unit;
}

}  // namespace

double median_distance(Rows rows) {
  if (rows.count < 2) return 1;
  const std::vector<std::size_t> indices = evenly_spaced(median_sample, rows.count);
  std::vector<double> sample;
  for (const std::size_t i : indices) sample.insert(sample.end(), rows[i].begin(), rows[i].end());
  double distance = median_from(Points({sample.data(), indices.size(), rows.features}), indices.size());
  // The sample can miss the few rows that differ from the rest.
  if (distance == 0) distance = median_from(Points(rows), 1);
  return distance > 0 ? std::min(distance, std::numeric_limits<double>::max()) : 1;
}

}  // namespace skewbench::numerics
