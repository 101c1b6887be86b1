#include "pipeline/target_encoding.hpp"

#include <algorithm>
#include <cmath>

#include "core/random.hpp"

namespace skewbench::pipeline {
namespace {

constexpr std::size_t code_parts = 10;

// A row of weight 3 counts as three rows, which make pairs with each other. One of less than 1 makes none.
struct Count {
  double rows = 0;
  double positives = 0;
  double lone_rows = 0;  // the pairs of a row with itself, which say nothing
  double lone_positives = 0;

  void add(const Count& more) {
    *this = {rows + more.rows, positives + more.positives, lone_rows + more.lone_rows,
             lone_positives + more.lone_positives};
  }
};
using Counts = std::vector<Count>;  // by level

void count_row(const core::Dataset& dataset, std::uint32_t row, std::size_t column, std::size_t code, Counts& counts) {
  const double level = dataset.row(row)[column];
  if (std::isnan(level)) return;
  const double weight = dataset.weight(row);
  const double lone = weight * std::min(weight, 1.0);
  const double positive = dataset.labels[row] == (dataset.class_count() > 2 ? code : 1) ? 1 : 0;
  counts[static_cast<std::size_t>(level)].add({weight, positive * weight, lone, positive * lone});
}

// A level's rate is (positives + m·prior) / (rows + m). The pseudo-count m = (1 - rho) / rho comes from the correlation
// rho of two labels of one level, so the codes of a category that says nothing all stay near 0.
std::vector<double> codes_from(const Counts& counts) {
  Count all;
  for (const Count& count : counts) all.add(count);
  std::vector<double> codes(counts.size());
  if (all.positives == 0 || all.positives == all.rows) return codes;
  const double prior = all.positives / all.rows;
  double products = 0;  // of the centred labels, over all pairs of rows that share a level
  double pairs = 0;
  for (const auto& [rows, positives, lone_rows, lone_positives] : counts) {
    const double excess = positives - rows * prior;
    products +=
        excess * excess - lone_positives * (1 - prior) * (1 - prior) - (lone_rows - lone_positives) * prior * prior;
    pairs += rows * rows - lone_rows;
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
      return core::Random(dataset.groups.empty() ? row : dataset.groups[row]).index(code_parts);
    });
    return dealt;
  }
  std::vector<double> times(train.size());
  std::ranges::transform(train, times.begin(), [&](std::uint32_t row) { return dataset.times[row]; });
  std::ranges::sort(times);
  std::vector<double> starts;
  for (std::size_t part = 1; part < code_parts; ++part) starts.push_back(times[part * times.size() / code_parts]);
  std::ranges::transform(train, dealt.begin(), [&](std::uint32_t row) {
    return std::ranges::upper_bound(starts, dataset.times[row]) - starts.begin();
  });
  return dealt;
}

}  // namespace

TargetEncoding learn_target_encoding(const core::Dataset& dataset, const core::Rows& train, std::size_t column) {
  const std::size_t levels = dataset.columns[column].levels.size();
  const std::size_t width = core::score_width(dataset.class_count());
  TargetEncoding encoding{std::vector<double>(levels * width), width};
  for (std::size_t code = 0; code < width; ++code) {
    Counts counts(levels);
    for (const std::uint32_t row : train) count_row(dataset, row, column, code, counts);
    const std::vector<double> codes = codes_from(counts);
    for (std::size_t level = 0; level < levels; ++level) encoding.codes[level * width + code] = codes[level];
  }
  return encoding;
}

std::vector<double> cross_fitted_codes(const core::Dataset& dataset, const core::Rows& train, std::size_t column,
                                       std::size_t code) {
  const std::size_t levels = dataset.columns[column].levels.size();
  const std::vector<std::uint8_t> dealt = deal_parts(dataset, train);
  std::vector<Counts> counts(code_parts, Counts(levels));
  for (std::size_t i = 0; i < train.size(); ++i) count_row(dataset, train[i], column, code, counts[dealt[i]]);

  std::vector<TargetEncoding> encodings(code_parts);
  for (std::size_t part = 0; part < code_parts; ++part) {
    Counts known(levels);
    for (std::size_t other = 0; other < (dataset.times.empty() ? code_parts : part); ++other)
      for (std::size_t level = 0; other != part && level < levels; ++level) known[level].add(counts[other][level]);
    encodings[part].codes = codes_from(known);
  }
  std::vector<double> codes(train.size());
  for (std::size_t i = 0; i < train.size(); ++i) encodings[dealt[i]].encode(dataset.row(train[i])[column], &codes[i]);
  return codes;
}

}  // namespace skewbench::pipeline
