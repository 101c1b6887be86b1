#include "pipeline/preparation.hpp"

#include <skewbench/abi.h>

#include <array>
#include <cmath>
#include <limits>

#include "core/pages.hpp"

namespace skewbench::pipeline {
namespace {

struct Moments {
  std::size_t count = 0;
  double weight = 0;
  double sum = 0;
  double lowest = std::numeric_limits<double>::infinity();
  double highest = -std::numeric_limits<double>::infinity();
  // About the mean and in units of the range, so that tiny and huge columns neither vanish nor overflow.
  double squares = 0;

  bool varies() const { return highest > lowest; }
  double mean() const { return varies() ? sum / weight : count > 0 ? lowest : 0; }
};

template <class Visit>
void for_each_value(const core::Dataset& dataset, const core::Rows& rows, Visit visit) {
  for (const std::uint32_t index : rows) {
    const std::span<const double> row = dataset.row(index);
    const double weight = dataset.weight(index);
    for (std::size_t j = 0; j < row.size(); ++j)
      if (!std::isnan(row[j])) visit(j, row[j], weight);
  }
}

std::vector<Moments> measure(const core::Dataset& dataset, const core::Rows& rows, bool with_squares) {
  std::vector<Moments> columns(dataset.columns.size());
  for_each_value(dataset, rows, [&](std::size_t j, double value, double weight) {
    Moments& column = columns[j];
    column.count += 1;
    column.weight += weight;
    column.sum += weight * value;
    column.lowest = std::min(column.lowest, value);
    column.highest = std::max(column.highest, value);
  });
  if (!with_squares) return columns;

  std::vector<double> means(columns.size());
  std::ranges::transform(columns, means.begin(), &Moments::mean);
  for_each_value(dataset, rows, [&](std::size_t j, double value, double weight) {
    Moments& column = columns[j];
    const double deviation = column.varies() ? (value - means[j]) / (column.highest - column.lowest) : 0;
    column.squares += weight * deviation * deviation;
  });
  return columns;
}

Feature numeric(const Moments& train, const Moments& scaled, core::Scale scale) {
  Feature feature;
  feature.fill = train.mean();
  feature.lowest = train.count > 0 ? train.lowest : 0;
  feature.highest = train.count > 0 ? train.highest : 0;
  if (scale == core::Scale::none) return feature;

  const bool standard = scale == core::Scale::standard;
  feature.offset = standard || !scaled.varies() ? scaled.mean() : scaled.lowest;
  feature.spread = scaled.varies() ? scaled.highest - scaled.lowest : 0;
  if (standard && scaled.varies()) feature.spread *= std::sqrt(scaled.squares / scaled.weight);
  return feature;
}

Feature categorical(const core::Dataset& dataset, const core::Rows& train, std::size_t column) {
  std::vector<double> counts(dataset.columns[column].levels.size());
  for (const std::uint32_t row : train)
    if (const double level = dataset.row(row)[column]; !std::isnan(level))
      counts[static_cast<std::size_t>(level)] += dataset.weight(row);

  Feature feature;
  const auto most_frequent = static_cast<std::uint32_t>(std::ranges::max_element(counts) - counts.begin());
  feature.fill = most_frequent;
  for (std::uint32_t level = 0; level < counts.size(); ++level)
    if (counts[level] > 0 || level == most_frequent) feature.levels.push_back(level);
  return feature;
}

std::size_t strongest(std::span<const double> block) { return std::ranges::max_element(block) - block.begin(); }

bool has_gaps_to_show(const core::Dataset& dataset, const core::Rows& train, const Moments& column) {
  return !dataset.fill_gaps && column.count > 0 && column.count < train.size();
}

double raw_value(const Feature& feature, double source) {
  const double value = std::isnan(source) && !feature.shows_gaps ? feature.fill : source;
  if (feature.levels.empty()) return value;
  const auto level = std::ranges::lower_bound(feature.levels, value);
  if (level == feature.levels.end() || *level != value) return SB_UNSEEN_LEVEL;
  return static_cast<double>(level - feature.levels.begin());
}

// A column at a time, so that the inner loop has no choices to make. `rows` has a pointer to each row's source values.
void encode_block(const Preparation& preparation, const auto& rows, double* encoded, std::size_t width) {
  const auto add_column = [&](std::size_t j, auto code) {
    for (std::size_t i = 0; i < rows.size(); ++i) encoded[i * width] = code(rows[i][j]);
    ++encoded;
  };
  for (std::size_t j = 0; j < preparation.features.size(); ++j) {
    const Feature& feature = preparation.features[j];
    const auto filled = [fill = feature.fill](double value) { return std::isnan(value) ? fill : value; };
    if (preparation.raw) {
      add_column(j, [&](double value) { return raw_value(feature, value); });
    } else if (preparation.target_encoded(j)) {
      for (std::size_t i = 0; i < rows.size(); ++i) preparation.encodings[j].encode(rows[i][j], encoded + i * width);
      encoded += preparation.width_of(j);
    } else if (feature.levels.empty()) {
      add_column(j, [filled, offset = feature.offset, spread = feature.spread](double value) {
        constexpr double limit = std::numeric_limits<double>::max();
        return spread > 0 ? std::clamp((filled(value) - offset) / spread, -limit, limit) : 0;
      });
    } else {
      for (const double level : feature.levels)
        add_column(j, [filled, level](double value) { return filled(value) == level; });
    }
  }
  for (std::size_t j = 0; j < preparation.features.size() && !preparation.raw; ++j)
    if (preparation.features[j].shows_gaps) add_column(j, [](double value) { return std::isnan(value); });
}

}  // namespace

std::vector<std::size_t> Preparation::sources() const {
  std::vector<std::size_t> columns;
  for (std::size_t j = 0; j < features.size(); ++j) columns.insert(columns.end(), raw ? 1 : width_of(j), j);
  for (std::size_t j = 0; j < features.size(); ++j)
    if (features[j].shows_gaps && !raw) columns.push_back(j);
  return columns;
}

std::vector<std::vector<std::size_t>> Preparation::columns_of_features() const {
  std::vector<std::vector<std::size_t>> columns(features.size());
  std::size_t column = 0;
  for (const std::size_t feature : sources()) columns[feature].push_back(column++);
  return columns;
}

std::vector<std::int32_t> Preparation::categories() const {
  std::vector<std::int32_t> columns;
  for (std::int32_t j = 0; j < std::ssize(features); ++j)
    columns.insert(columns.end(), width_of(j), features[j].levels.empty() ? -1 : j);
  for (std::int32_t j = 0; j < std::ssize(features); ++j)
    if (features[j].shows_gaps) columns.push_back(j);
  return columns;
}

void Preparation::encode(std::span<const double> source, std::span<double> encoded) const {
  encode_block(*this, std::array{source.data()}, encoded.data(), encoded.size());
}

core::Samples Preparation::encode(const core::Dataset& dataset, const core::Rows& rows) const {
  constexpr std::size_t rows_in_block = 8;  // with more, the processor stops reading ahead
  core::Samples samples{core::Matrix(0, width()), core::Labels(rows.size()), dataset.class_count()};
  core::Matrix& x = samples.x;
  core::reserve_pages(x.values, rows.size() * x.columns);
  std::vector<const double*> block;
  while (x.rows < rows.size()) {
    const std::size_t first = x.rows;
    block.resize(std::min(rows_in_block, rows.size() - first));
    for (std::size_t i = 0; i < block.size(); ++i) {
      block[i] = dataset.row(rows[first + i]).data();
      samples.y[first + i] = dataset.labels[rows[first + i]];
    }
    x.rows += block.size();
    x.values.resize(x.rows * x.columns);
    encode_block(*this, block, x.row(first).data(), x.columns);
  }
  return samples;
}

core::Samples Preparation::encode_training(const core::Dataset& dataset, const core::Rows& train) const {
  core::Samples samples = encode(dataset, train);
  for (std::size_t j = 0, column = 0; j < features.size(); column += width_of(j++)) {
    for (std::size_t k = 0; target_encoded(j) && k < width_of(j); ++k) {
      const std::vector<double> codes = cross_fitted_codes(dataset, train, j, k);
      for (std::size_t i = 0; i < codes.size(); ++i) samples.x.row(i)[column + k] = codes[i];
    }
  }
  return samples;
}

void Preparation::snap(std::span<double> encoded) const {
  for (std::size_t j = 0, column = 0; j < features.size(); column += width_of(j++)) {
    if (features[j].levels.empty()) continue;
    const std::span<double> block = encoded.subspan(column, width_of(j));
    const std::size_t level = strongest(block);
    std::ranges::fill(block, 0);
    block[level] = 1;
  }
}

void Preparation::copy_gaps(std::span<const double> parent, std::span<double> encoded) const {
  std::size_t mark = encoded.size() - std::ranges::count_if(features, &Feature::shows_gaps);
  for (std::size_t j = 0, column = 0; j < features.size(); column += width_of(j++)) {
    if (!features[j].shows_gaps) continue;
    encoded[mark] = parent[mark];
    if (parent[mark++] != 0) encoded[column] = parent[column];
  }
}

void Preparation::decode(std::span<const double> encoded, std::span<const double> parent,
                         std::span<double> source) const {
  for (std::size_t j = 0, column = 0; j < features.size(); column += width_of(j++)) {
    const Feature& feature = features[j];
    if (!feature.levels.empty())
      source[j] = feature.levels[strongest(encoded.subspan(column, feature.levels.size()))];
    else if (!target_encoded(j) && feature.spread > 0 && encoded[column] != parent[column])
      source[j] = feature.offset + feature.spread * encoded[column];
  }
}

Preparation learn_preparation(const core::Dataset& dataset, const core::Rows& train, core::Scale scale) {
  const std::vector<Moments> of_train = measure(dataset, train, scale == core::Scale::standard);
  const std::vector<Moments> scaled =
      scale == core::Scale::minmax_all ? measure(dataset, dataset.all_rows(), false) : of_train;
  Preparation preparation;
  for (std::size_t j = 0; j < dataset.columns.size(); ++j) {
    const core::Column& column = dataset.columns[j];
    if (!column.categorical()) {
      preparation.features.push_back(numeric(of_train[j], scaled[j], scale));
      preparation.features.back().shows_gaps = has_gaps_to_show(dataset, train, of_train[j]);
    } else if (!column.target_encoded()) {
      preparation.features.push_back(categorical(dataset, train, j));
    } else {
      // Its codes are not scaled, which would blow up those of a category that says nothing.
      preparation.features.push_back({.highest = static_cast<double>(column.levels.size()), .levels = {}});
      preparation.encodings.resize(dataset.columns.size());
      preparation.encodings[j] = learn_target_encoding(dataset, train, j);
    }
  }
  return preparation;
}

Preparation learn_raw_preparation(const core::Dataset& dataset, const core::Rows& train) {
  const std::vector<Moments> columns = measure(dataset, train, false);
  Preparation preparation{.features = {}, .raw = true};
  for (std::size_t j = 0; j < columns.size(); ++j) {
    if (dataset.columns[j].categorical()) {
      preparation.features.push_back(categorical(dataset, train, j));
    } else {
      preparation.features.push_back(numeric(columns[j], columns[j], core::Scale::none));
      preparation.features.back().shows_gaps = has_gaps_to_show(dataset, train, columns[j]);
    }
  }
  return preparation;
}

}  // namespace skewbench::pipeline
