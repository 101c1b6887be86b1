#include "pipeline/transform_check.hpp"

#include <cmath>

namespace skewbench::pipeline {
namespace {

// Chance passes this many standard errors less than once in a million columns.
constexpr double standard_errors = 5;

struct Spread {
  double count = 0;
  double mean = 0;
  double squares = 0;  // about the mean

  void add(double value) {
    const double step = value - mean;
    mean += step / ++count;
    squares += step * (value - mean);
  }
  double sd() const { return std::sqrt(squares / std::max(count - 1, 1.0)); }
  double error() const { return sd() / std::sqrt(count); }
};

void add_to_class(const core::Samples& rows, std::size_t i, std::uint8_t label, std::vector<Spread>& columns) {
  if (rows.y[i] != label) return;
  for (std::size_t j = 0; j < columns.size(); ++j) columns[j].add(rows.x.row(i)[j]);
}

bool replaces_class(const core::Samples& given, const host::SamplerOutput& output, std::uint8_t label) {
  const auto kept = std::ranges::count_if(output.kept, [&](std::uint32_t row) { return given.y[row] == label; });
  return 2 * kept < std::ranges::count(given.y, label) && std::ranges::count(output.added.y, label) > 0;
}

// The rows that were not kept, if the first added rows have their labels and so seem to stand in their places.
core::Rows replaced_in_place(const core::Samples& given, const host::SamplerOutput& output) {
  std::vector<bool> kept(given.y.size());
  for (const std::uint32_t row : output.kept) kept[row] = true;
  core::Rows rows;
  for (std::uint32_t row = 0; row < kept.size(); ++row) {
    if (kept[row]) continue;
    if (rows.size() == output.added.y.size() || output.added.y[rows.size()] != given.y[row]) return {};
    rows.push_back(row);
  }
  return rows;
}

// The change to such rows must be noise: with no drift, and unrelated to the old value.
bool changes_rows_by_a_rule(const core::Samples& given, const host::SamplerOutput& output) {
  constexpr double rounding = 0.05;  // of a column's standard deviation
  const core::Rows rows = replaced_in_place(given, output);
  const auto labels = std::span(output.added.y).first(rows.size());
  if (2 * rows.size() < given.y.size() || std::ranges::min(labels) == std::ranges::max(labels)) return false;
  for (std::size_t j = 0; j < given.x.columns; ++j) {
    Spread before;
    for (const std::uint32_t row : rows) before.add(given.x.row(row)[j]);
    if (before.sd() == 0) continue;
    Spread change;
    Spread slope;  // of the change against the old value
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const double old = given.x.row(rows[i])[j];
      const double step = (output.added.x.row(i)[j] - old) / before.sd();
      change.add(step);
      slope.add(step * (old - before.mean) / before.sd());
    }
    if (std::max(std::abs(change.mean), std::abs(slope.mean)) > rounding + standard_errors * change.error())
      return true;
  }
  return false;
}

// Prototypes and noisy draws keep a class's centre, and roughly its width.
bool moves_class(const core::Samples& given, const host::SamplerOutput& output, std::uint8_t label) {
  constexpr double farthest = 0.5;  // of a column's standard deviation
  constexpr double narrowest = 0.4;
  constexpr double widest = 1.8;
  constexpr double rows_for_width = 15;
  std::vector<Spread> before(given.x.columns);
  std::vector<Spread> after(given.x.columns);
  for (std::size_t i = 0; i < given.y.size(); ++i) add_to_class(given, i, label, before);
  for (const std::uint32_t i : output.kept) add_to_class(given, i, label, after);
  for (std::size_t i = 0; i < output.added.y.size(); ++i) add_to_class(output.added, i, label, after);

  std::vector<double> widths;
  for (std::size_t j = 0; j < before.size(); ++j) {
    const double sd = before[j].sd();
    if (sd == 0) continue;
    const double error = std::max(sd, after[j].sd()) / std::sqrt(after[j].count);
    if (std::abs(after[j].mean - before[j].mean) > std::max(farthest * sd, standard_errors * error)) return true;
    widths.push_back(after[j].sd() / sd);
  }
  if (widths.empty() || after.front().count < rows_for_width) return false;
  std::ranges::sort(widths);
  const double median = widths[widths.size() / 2];
  return median < narrowest || median > widest;
}

bool moves_replaced_classes(const core::Samples& given, const host::SamplerOutput& output) {
  core::Labels labels(given.classes);
  std::iota(labels.begin(), labels.end(), 0);
  return std::ranges::all_of(labels, [&](std::uint8_t label) { return replaces_class(given, output, label); }) &&
         std::ranges::any_of(labels, [&](std::uint8_t label) { return moves_class(given, output, label); });
}

}  // namespace

void refuse_transform(const std::string& sampler, const core::Samples& given, const host::SamplerOutput& output) {
  if (changes_rows_by_a_rule(given, output) || moves_replaced_classes(given, output))
    throw TransformsFeatures(sampler +
                             ": transforms the features, so a classifier would train on other features than it is "
                             "tested on. A sampler may only drop and add rows; make the transform a part of the "
                             "classifier");
}

}  // namespace skewbench::pipeline
