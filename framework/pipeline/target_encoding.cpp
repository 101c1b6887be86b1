#include "pipeline/target_encoding.hpp"

#include <algorithm>
#include <cmath>

#include "core/random.hpp"

namespace skewbench::pipeline {
namespace {

constexpr std::size_t parts = 10;

struct Count {
  double rows = 0;
  double positives = 0;
};
using Counts = std::vector<Count>;  // by level

void count_row(const core::Dataset& dataset, std::uint32_t row, std::size_t column, Counts& counts) {
  const double level = dataset.row(row)[column];
  if (std::isnan(level)) return;
  Count& count = counts[static_cast<std::size_t>(level)];
  count = {count.rows + 1, count.positives + dataset.labels[row]};
}

// A level's rate is (positives + m·prior) / (rows + m). The pseudo-count m = (1 - rho) / rho comes from the correlation
// rho of two labels of one level, so the codes of a category that says nothing all stay near 0.
std::vector<double> codes_from(const Counts& counts) {
  Count all;
  for (const Count& count : counts) all = {all.rows + count.rows, all.positives + count.positives};
  std::vector<double> codes(counts.size());
  if (all.positives == 0 || all.positives == all.rows) return codes;
  const double prior = all.positives / all.rows;
  double products = 0;  // of the centred labels, over all pairs of rows that share a level
  double pairs = 0;
  for (const auto& [rows, positives] : counts) {
    const double excess = positives - rows * prior;
    products += excess * excess - positives * (1 - prior) * (1 - prior) - (rows - positives) * prior * prior;
    pairs += rows * (rows - 1);
  }
  const double rho = std::clamp(products / std::max(pairs, 1.0) / (prior * (1 - prior)), 1e-6, 0.5);
  const double m = (1 - rho) / rho;
  std::ranges::transform(counts, codes.begin(), [&](const Count& count) {
    return std::log((1 + count.positives / (m * prior)) / (1 + (count.rows - count.positives) / (m * (1 - prior))));
  });
  return codes;
}

// The part of each training row, which does not depend on any label.
std::vector<std::uint8_t> deal_parts(const core::Dataset& dataset, const core::Rows& train) {
  std::vector<std::uint8_t> dealt(train.size());
  if (dataset.times.empty()) {
    std::ranges::transform(train, dealt.begin(), [&](std::uint32_t row) {
      return core::Random(dataset.groups.empty() ? row : dataset.groups[row]).index(parts);
    });
    return dealt;
  }
  std::vector<double> times(train.size());
  std::ranges::transform(train, times.begin(), [&](std::uint32_t row) { return dataset.times[row]; });
  std::ranges::sort(times);
  std::vector<double> starts;
  for (std::size_t part = 1; part < parts; ++part) starts.push_back(times[part * times.size() / parts]);
  std::ranges::transform(train, dealt.begin(), [&](std::uint32_t row) {
    return std::ranges::upper_bound(starts, dataset.times[row]) - starts.begin();
  });
  return dealt;
}

}  // namespace

TargetEncoding learn_target_encoding(const core::Dataset& dataset, const core::Rows& train, std::size_t column) {
  Counts counts(dataset.columns[column].levels.size());
  for (const std::uint32_t row : train) count_row(dataset, row, column, counts);
  return {codes_from(counts)};
}

std::vector<double> cross_fitted_codes(const core::Dataset& dataset, const core::Rows& train, std::size_t column) {
  const std::size_t levels = dataset.columns[column].levels.size();
  const std::vector<std::uint8_t> dealt = deal_parts(dataset, train);
  std::vector<Counts> counts(parts, Counts(levels));
  for (std::size_t i = 0; i < train.size(); ++i) count_row(dataset, train[i], column, counts[dealt[i]]);

  std::vector<TargetEncoding> encodings(parts);
  for (std::size_t part = 0; part < parts; ++part) {
    Counts known(levels);
    for (std::size_t other = 0; other < (dataset.times.empty() ? parts : part); ++other)
      for (std::size_t level = 0; other != part && level < levels; ++level)
        known[level] = {known[level].rows + counts[other][level].rows,
                        known[level].positives + counts[other][level].positives};
    encodings[part].codes = codes_from(known);
  }
  std::vector<double> codes(train.size());
  for (std::size_t i = 0; i < train.size(); ++i) codes[i] = encodings[dealt[i]].encode(dataset.row(train[i])[column]);
  return codes;
}

}  // namespace skewbench::pipeline
