#include "categories.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "model.hpp"

namespace skewbench::trees::gradient {
namespace {

// Of real rows. The positives are those of the class whose rate is wanted.
struct Tally {
  std::uint32_t rows = 0;
  std::uint32_t positives = 0;

  void add(const Examples& examples, std::size_t row, std::size_t label) {
    const bool real = examples.added[row] == 0;
    rows += real;
    positives += real & (examples.label(row) == label);
  }
};

std::vector<Tally> tally(const Examples& examples, const Cells& cells, std::size_t label = 0) {
  std::vector<Tally> tallies(cells.size());
  for (std::size_t row = 0; row < examples.size(); ++row) tallies[cells.of_row[row]].add(examples, row, label);
  return tallies;
}

// By its logarithm, in 2.5 steps for each doubling.
std::uint8_t count_bin(Tally tally) {
  return static_cast<std::uint8_t>(std::min<double>(2.5 * std::log2(1.0 + tally.rows), statistic_bins - 1));
}

// A cell's odds as a factor f of the table's, and then f / (1 + f) in equal steps.
class RateBins {
 public:
  RateBins(const Examples& examples, std::size_t label) {
    constexpr double prior_rows = 3;  // at the table's rate, which each cell starts with
    const std::vector<std::size_t> sizes = examples.real_sizes();
    const auto negatives = static_cast<double>(1 + std::reduce(sizes.begin(), sizes.end()) - sizes[label]);
    const auto positives = static_cast<double>(1 + sizes[label]);
    per_positive_ = (negatives + positives) / (prior_rows * positives);
    per_negative_ = (negatives + positives) / (prior_rows * negatives);
  }

  std::uint8_t operator()(Tally tally) const {
    const double for_it = 1 + tally.positives * per_positive_;
    const double against = 1 + (tally.rows - tally.positives) * per_negative_;
    return static_cast<std::uint8_t>(
        std::min<double>(for_it / (for_it + against) * statistic_bins, statistic_bins - 1));
  }

 private:
  double per_positive_;
  double per_negative_;
};

// The table lists only the cells whose bin is not that of an unknown one.
Feature lookup_feature(const Cells& cells, const Bins& bin_of_cell, std::uint8_t unknown) {
  Feature feature{cells.cross, 0, {}, {}};
  for (std::size_t cell = 0; cell < cells.size(); ++cell) {
    if (bin_of_cell[cell] == unknown) continue;
    feature.steps.push_back(cells.keys[cell]);
    feature.bin_of_step.push_back(bin_of_cell[cell]);
  }
  feature.bin_of_step.push_back(unknown);
  return feature;
}

template <class Bin>
Feature statistic_feature(const Cells& cells, const std::vector<Tally>& tallies, Bin bin) {
  Bins bin_of_cell(cells.size());
  std::ranges::transform(tallies, bin_of_cell.begin(), bin);
  return lookup_feature(cells, bin_of_cell, bin(Tally()));
}

Bins level_bins(const Examples& examples, const Cells& cells) {
  const std::vector<Tally> tallies = tally(examples, cells);
  std::vector<std::size_t> order(cells.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t cell) { return tallies[cell].rows; });
  Bins bin_of_cell(cells.size(), named_bins);
  for (std::size_t bin = 0; bin < std::min(order.size(), named_bins); ++bin)
    bin_of_cell[order[bin]] = static_cast<std::uint8_t>(bin);
  return bin_of_cell;
}

// A counting sort.
std::vector<std::uint32_t> sorted_by(const Cells& cells, const std::vector<std::uint32_t>& rows) {
  std::vector<std::uint32_t> next(cells.size());
  for (const std::uint32_t cell : cells.of_row) ++next[cell];
  std::exclusive_scan(next.begin(), next.end(), next.begin(), 0U);
  std::vector<std::uint32_t> sorted(rows.size());
  for (const std::uint32_t row : rows) sorted[next[cells.of_row[row]]++] = row;
  return sorted;
}

}  // namespace

Cells cells_of(const Examples& examples, std::uint32_t column) {
  const std::size_t digits = examples.levels[column] + Cross::further_digits;
  Cells cells{{{column}, {1}}, static_cast<double>(digits), {}, std::vector<std::uint32_t>(examples.size())};
  std::vector<std::uint32_t> cell_of_digit(digits);  // at first, 1 for those that occur
  for (std::size_t row = 0; row < examples.size(); ++row) {
    cells.of_row[row] = static_cast<std::uint32_t>(Cross::digit(examples.rows.values[row][column]));
    cell_of_digit.at(cells.of_row[row]) = 1;
  }
  for (std::size_t digit = 0; digit < cell_of_digit.size(); ++digit)
    if (std::exchange(cell_of_digit[digit], cells.size()) != 0) cells.keys.push_back(static_cast<double>(digit));
  for (std::uint32_t& cell : cells.of_row) cell = cell_of_digit[cell];
  return cells;
}

Cells crossed(const Cells& cells, const Cells& category) {
  const double stride = cells.key_limit;
  Cells both{cells.cross, stride * category.key_limit, {}, std::vector<std::uint32_t>(cells.of_row.size())};
  both.cross.columns.push_back(category.cross.columns[0]);
  both.cross.strides.push_back(stride);
  std::iota(both.of_row.begin(), both.of_row.end(), 0);
  for (const std::uint32_t row : sorted_by(category, sorted_by(cells, both.of_row))) {
    const double key = cells.keys[cells.of_row[row]] + stride * category.keys[category.of_row[row]];
    if (both.keys.empty() || key != both.keys.back()) both.keys.push_back(key);
    both.of_row[row] = static_cast<std::uint32_t>(both.size() - 1);
  }
  return both;
}

Feature level_feature(const Examples& examples, const Cells& cells) {
  return lookup_feature(cells, level_bins(examples, cells), named_bins);
}

Bins training_levels(const Examples& examples, const Cells& cells) {
  const Bins bin_of_cell = level_bins(examples, cells);
  Bins bins(examples.size() + spare_bins);
  std::ranges::transform(cells.of_row, bins.begin(), [&](std::size_t cell) { return bin_of_cell[cell]; });
  return bins;
}

Feature count_feature(const Examples& examples, const Cells& cells) {
  return statistic_feature(cells, tally(examples, cells), count_bin);
}

Bins training_counts(const Examples& examples, const Cells& cells, const Sequence& sequence) {
  std::vector<Tally> others = tally(examples, cells);
  Bins bins(examples.size() + spare_bins);
  for (std::size_t place = 0; place < sequence.groups(); ++place) {
    const std::span group = sequence.group(place);
    for (const std::uint32_t row : group) others[cells.of_row[row]].rows -= examples.added[row] == 0;
    for (const std::uint32_t row : group) bins[row] = count_bin(others[cells.of_row[row]]);
    for (const std::uint32_t row : group) others[cells.of_row[row]].rows += examples.added[row] == 0;
  }
  return bins;
}

Feature rate_feature(const Examples& examples, const Cells& cells, std::size_t label) {
  return statistic_feature(cells, tally(examples, cells, label), RateBins(examples, label));
}

Bins training_rates(const Examples& examples, const Cells& cells, std::size_t label, const Sequence& sequence,
                    const Part& part) {
  const RateBins bin(examples, label);
  std::vector<Tally> seen(cells.size());
  Bins bins(examples.size() + spare_bins);
  for (std::size_t place = 0; place < sequence.groups(); ++place) {
    const std::span group = sequence.group(place);
    if (part.roles[group[0]] != Role::learn) continue;
    for (const std::uint32_t row : group) bins[row] = bin(seen[cells.of_row[row]]);
    for (const std::uint32_t row : group) seen[cells.of_row[row]].add(examples, row, label);
  }
  for (std::size_t row = 0; row < examples.size(); ++row)
    if (part.roles[row] == Role::judge) bins[row] = bin(seen[cells.of_row[row]]);
  return bins;
}

}  // namespace skewbench::trees::gradient
