#include "stats/drift.hpp"

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <cmath>
#include <map>

namespace skewbench::stats {
namespace {

constexpr std::size_t fewest_in_a_bin = 10;

// The number with the fewest digits that is at least `low` and below `high`.
double roundest(double low, double high) {
  const int largest = static_cast<int>(std::log10(std::max(-low, high))) + 1;
  for (int digits = 0; digits < 16; ++digits) {
    const double step = std::pow(10, largest - digits);
    if (const double round = std::ceil(low / step) * step; round >= low && round < high) return round;
  }
  return low;
}

std::vector<double> edges_of(std::vector<double> values) {
  boost::sort::pdqsort_branchless(values.begin(), values.end());
  const std::size_t count = std::min<std::size_t>(values.size() / fewest_in_a_bin, 10);
  const std::size_t leeway = std::max(fewest_in_a_bin / 2 - 1, values.size() / 50);
  std::vector<double> edges;
  for (std::size_t bin = 1; bin < count; ++bin) {
    const double low = values[values.size() * bin / count - leeway];
    const double high = values[values.size() * bin / count + leeway];
    if (low == high) edges.push_back(std::nextafter(low, -HUGE_VAL));
    edges.push_back(low == high ? low : roundest(low, high));
  }
  std::ranges::sort(edges);
  edges.erase(std::unique(edges.begin(), edges.end()), edges.end());
  return edges;
}

std::vector<std::uint32_t> common_levels(const std::vector<double>& values) {
  constexpr std::size_t most = 20;
  std::map<std::uint32_t, std::size_t> rows;
  for (const double level : values) ++rows[static_cast<std::uint32_t>(level)];
  std::vector<std::uint32_t> levels;
  for (const auto& [level, count] : rows)
    if (count >= fewest_in_a_bin) levels.push_back(level);
  std::ranges::stable_sort(levels, std::greater(), [&](std::uint32_t level) { return rows[level]; });
  levels.resize(std::min(levels.size(), most));
  std::ranges::sort(levels);
  return levels;
}

std::vector<double> bin_means(const Bins& bins, std::span<const double> values, Weights weights) {
  struct Sums {
    double values = 0, weight = 0, rows = 0;
  };
  std::vector<Sums> sums(bins.shares.size());
  for (std::size_t row = 0; row < values.size(); ++row) {
    Sums& own = sums[bins.place(values[row])];
    own = {own.values + weight_of(weights, row) * values[row], own.weight + weight_of(weights, row), own.rows + 1};
  }
  std::vector<double> means(bins.edges.size() + 1);
  for (std::size_t bin = 0; bin < means.size(); ++bin) {
    const double edge = bins.edges.empty() ? 0 : bins.edges[std::min(bin, bins.edges.size() - 1)];
    const bool hides = sums[bin].rows >= fewest_in_a_bin / 2.0 && sums[bin].weight > 0;
    means[bin] = hides ? sums[bin].values / sums[bin].weight : edge;
  }
  return means;
}

}  // namespace

std::size_t Bins::place(double value) const {
  if (std::isnan(value)) return shares.size() - 1;
  if (levels.empty()) return std::ranges::lower_bound(edges, value) - edges.begin();
  return std::ranges::find(levels, value) - levels.begin();
}

Bins make_bins(std::span<const double> values, Weights weights, bool categorical) {
  std::vector<double> present;
  std::ranges::copy_if(values, std::back_inserter(present), [](double value) { return !std::isnan(value); });
  Bins bins;
  if (categorical)
    bins.levels = common_levels(present);
  else
    bins.edges = edges_of(std::move(present));
  bins.shares.resize(bins.edges.size() + bins.levels.size() + 2);
  BinCounts counts(bins);
  for (std::size_t row = 0; row < values.size(); ++row) counts.add(values[row], weight_of(weights, row));
  bins.shares = counts.shares();
  bins.rows = counts.rows();
  if (!categorical) bins.means = bin_means(bins, values, weights);
  return bins;
}

void BinCounts::add(double value, double weight) {
  weights_[bins_->place(value)] += weight;
  total_ += weight;
  squares_ += weight * weight;
}

std::vector<double> BinCounts::shares() const {
  std::vector<double> all = weights_;
  for (double& share : all) share = total_ > 0 ? share / total_ : 0;
  return all;
}

double BinCounts::psi() const {
  const std::vector<double> later = shares();
  double sum = 0;
  for (std::size_t bin = 0; bin < later.size(); ++bin) {
    double then = bins_->shares[bin];
    double now = later[bin];
    if (then == 0) then = std::min(now, 0.5 / bins_->rows);
    if (now == 0) now = std::min(then, 0.5 / rows());
    if (now != then) sum += (now - then) * std::log(now / then);
  }
  return sum;
}

// Without drift the index is about chi-squared over the harmonic sum of the two sizes (Yurdakul and Naranjo, Journal of
// Risk Model Validation 14, 2020). The quantile is Wilson and Hilferty's.
double BinCounts::psi_by_chance() const {
  const auto filled = std::ranges::count_if(bins_->shares, [](double share) { return share > 0; });
  const double freedom = std::max(1.0, static_cast<double>(filled) - 1);
  const double variance = 2 / (9 * freedom);
  constexpr double one_in_a_thousand = 3.09;
  return freedom * std::pow(1 - variance + one_in_a_thousand * std::sqrt(variance), 3) * (1 / bins_->rows + 1 / rows());
}

}  // namespace skewbench::stats
