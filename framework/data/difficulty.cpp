#include "data/difficulty.hpp"

#include <array>
#include <cmath>

#include "core/random.hpp"

namespace skewbench::data {
namespace {

constexpr std::size_t nearest_rows = 5;

// All positives are examined if that takes at most so many differences: about a fifth of a second.
constexpr std::size_t most_differences = 1'000'000'000;
constexpr std::size_t fewest_examined = 192;  // which puts the standard error of a share under 0.04

// Distances to this many positives are summed at once.
constexpr std::size_t lane_count = 4;
using Lanes = float __attribute__((vector_size(lane_count * sizeof(float))));
constexpr std::size_t block_size = 4 * lane_count;

// One column as the distances see it. A category keeps its codes, with one more for a gap.
struct Standardised {
  bool categorical = false;
  double size = 0;  // divides first, so that no square overflows
  double mean = 0;
  double deviation = 0;

  double operator()(double value) const {
    if (categorical) return std::isnan(value) ? 0 : value + 1;
    return std::isnan(value) || deviation == 0 ? 0 : (value / size - mean) / deviation;
  }
};

std::vector<Standardised> standardise(const core::Dataset& dataset) {
  const std::size_t width = dataset.columns.size();
  std::vector<Standardised> columns(width);
  const auto each_value = [&](const auto& visit) {
    for (std::size_t first = 0; first < dataset.values.size(); first += width)
      for (std::size_t j = 0; j < width; ++j)
        if (const double value = dataset.values[first + j]; !std::isnan(value)) visit(columns[j], j, value);
  };
  std::vector<double> counts(width);
  each_value([](Standardised& column, std::size_t, double x) { column.size = std::max(column.size, std::abs(x)); });
  each_value([&](Standardised& column, std::size_t j, double x) {
    if (column.size > 0) column.mean += (x / column.size - column.mean) / ++counts[j];
  });
  each_value([](Standardised& column, std::size_t, double x) {
    if (column.size > 0) column.deviation += (x / column.size - column.mean) * (x / column.size - column.mean);
  });
  for (std::size_t j = 0; j < width; ++j) {
    columns[j].deviation = std::sqrt(columns[j].deviation / static_cast<double>(dataset.rows()));
    columns[j].categorical = dataset.columns[j].categorical();
  }
  return columns;
}

struct FisherSums {
  double rows = 0;
  double sum = 0;
  double squares = 0;

  double mean() const { return sum / rows; }
  double variance() const { return std::max(0.0, squares / rows - mean() * mean()); }
};

// For each class against the rest, keeps the largest (mean - mean')² / (variance + variance') that it has seen.
void note_fisher_ratios(std::span<const FisherSums> classes, std::vector<double>& largest) {
  FisherSums all;
  for (const FisherSums& one : classes) all = {all.rows + one.rows, all.sum + one.sum, all.squares + one.squares};
  for (std::size_t label = 0; label < classes.size(); ++label) {
    const FisherSums& own = classes[label];
    const FisherSums rest{all.rows - own.rows, all.sum - own.sum, all.squares - own.squares};
    const double gap = own.mean() - rest.mean();
    if (gap != 0) largest[label] = std::max(largest[label], gap * gap / (own.variance() + rest.variance()));
  }
}

// The F1 of Ho and Basu (2002), turned so that it rises with the overlap. Each level of a category is a feature.
double measure_overlap(const core::Dataset& dataset, const std::vector<Standardised>& columns, std::size_t common) {
  const std::size_t count = dataset.class_count();
  std::vector<std::size_t> first_feature{0};
  for (const core::Column& column : dataset.columns)
    first_feature.push_back(first_feature.back() + column.levels.size() + 1);
  std::vector<FisherSums> sums(first_feature.back() * count);
  for (std::size_t row = 0; row < dataset.rows(); ++row) {
    const std::span<const double> values = dataset.row(row);
    for (std::size_t j = 0; j < columns.size(); ++j) {
      const double value = columns[j](values[j]);
      const std::size_t level = columns[j].categorical ? static_cast<std::size_t>(value) : 0;
      FisherSums& cell = sums[(first_feature[j] + level) * count + dataset.labels[row]];
      cell.sum += columns[j].categorical ? 1 : value;
      cell.squares += columns[j].categorical ? 1 : value * value;
    }
  }
  const std::vector<std::size_t> sizes = core::class_sizes(dataset.labels, count);
  for (std::size_t i = 0; i < sums.size(); ++i) sums[i].rows = static_cast<double>(sizes[i % count]);
  std::vector<double> largest(count);
  for (std::size_t i = 0; i < sums.size(); i += count) note_fisher_ratios(std::span(sums).subspan(i, count), largest);
  double total = 0;
  for (std::size_t label = 0; label < count; ++label) total += label == common ? 0 : 1 / (1 + largest[label]);
  return total / static_cast<double>(count - 1);
}

// Finds the nearest rows of a few positives, as the table goes by once.
class NearestSearch {
 public:
  NearestSearch(const core::Dataset& dataset, const std::vector<Standardised>& columns, const core::Rows& positives)
      : dataset_(dataset),
        columns_(columns),
        positives_(positives),
        nearest_(positives.size()),
        point_(columns.size()) {
    const std::size_t blocks = (positives.size() + block_size - 1) / block_size;
    blocks_.resize(blocks * columns.size());
    bounds_.resize(blocks);
    for (std::size_t j = 0; j < columns.size(); ++j) order_.push_back(j);
    const auto is_number = [&](std::size_t j) { return !columns[j].categorical; };
    numbers_ = std::ranges::stable_partition(order_, is_number).begin() - order_.begin();
    for (std::size_t i = 0; i < positives.size(); ++i) {
      read(positives[i]);
      for (std::size_t j = 0; j < point_.size(); ++j) blocks_[i / block_size * point_.size() + j].set(i, point_[j]);
      bounds_[i / block_size].set(i, HUGE_VALF);
    }
    for (std::uint32_t row = 0; row < dataset.rows(); ++row) offer(row);
  }

  // How many of a positive's nearest rows are of its class.
  std::size_t count_kin(std::size_t i) const {
    const auto is_kin = [&](const Near& one) { return dataset_.labels[one.row] == dataset_.labels[positives_[i]]; };
    return std::ranges::count_if(nearest_[i], is_kin);
  }

 private:
  struct Block {
    Lanes parts[block_size / lane_count]{};

    float get(std::size_t i) const { return parts[i % block_size / lane_count][i % lane_count]; }
    void set(std::size_t i, float value) { parts[i % block_size / lane_count][i % lane_count] = value; }
  };

  struct Near {
    float distance = HUGE_VALF;
    std::uint64_t lot = 0;  // settles a tie, which the rows' order would settle for whichever class a file has first
    std::uint32_t row = 0;

    auto operator<=>(const Near&) const = default;
  };

  void read(std::uint32_t row) {
    const std::span<const double> values = dataset_.row(row);
    for (std::size_t j = 0; j < order_.size(); ++j)
      point_[j] = static_cast<float>(columns_[order_[j]](values[order_[j]]));
  }

  Block squared_distances(const Block* block) const {
    const float* point = point_.data();
    Lanes a{}, b{}, c{}, d{};
    for (const float* end = point + numbers_; point != end; ++point, ++block) {
      const Lanes x = *point - Lanes{};
      const Lanes p = block->parts[0] - x, q = block->parts[1] - x, r = block->parts[2] - x, s = block->parts[3] - x;
      a += p * p;
      b += q * q;
      c += r * r;
      d += s * s;
    }
    Block sums{{a, b, c, d}};
    for (const float* end = point_.data() + point_.size(); point != end; ++point, ++block)
      for (std::size_t part = 0; part < block_size / lane_count; ++part)
        sums.parts[part] += block->parts[part] == *point ? 0.0F : 2.0F;
    return sums;
  }

  void offer(std::uint32_t row) {
    read(row);
    for (std::size_t block = 0; block < bounds_.size(); ++block) {
      const Block distances = squared_distances(&blocks_[block * point_.size()]);
      const Lanes* found = distances.parts;
      const Lanes* bound = bounds_[block].parts;
      const auto within =
          (found[0] <= bound[0]) | (found[1] <= bound[1]) | (found[2] <= bound[2]) | (found[3] <= bound[3]);
      if ((within[0] | within[1] | within[2] | within[3]) == 0) continue;
      for (std::size_t i = block * block_size; i < std::min((block + 1) * block_size, positives_.size()); ++i)
        if (distances.get(i) <= bounds_[block].get(i) && row != positives_[i]) keep_if_near(i, row, distances.get(i));
    }
  }

  void keep_if_near(std::size_t i, std::uint32_t row, float distance) {
    std::array<Near, nearest_rows>& nearest = nearest_[i];
    const Near offered{distance, core::Random(std::uint64_t{positives_[i]} << 32 | row).bits(), row};
    if (offered >= nearest.back()) return;
    nearest.back() = offered;
    std::ranges::sort(nearest);
    bounds_[i / block_size].set(i, nearest.back().distance);
  }

  const core::Dataset& dataset_;
  const std::vector<Standardised>& columns_;
  const core::Rows& positives_;
  std::vector<std::array<Near, nearest_rows>> nearest_;
  std::vector<float> point_;        // the row in hand
  std::vector<std::size_t> order_;  // of its columns: the numbers, and then the categories
  std::size_t numbers_ = 0;
  std::vector<Block> blocks_;  // for each block of positives, each column in that order
  std::vector<Block> bounds_;  // the distance of each one's farthest neighbour so far
};

}  // namespace

std::size_t common_class(const core::Dataset& dataset) {
  if (dataset.class_count() == 2) return 0;
  const std::vector<std::size_t> sizes = core::class_sizes(dataset.labels, dataset.class_count());
  return std::ranges::max_element(sizes) - sizes.begin();
}

core::Difficulty measure_difficulty(const core::Dataset& dataset) {
  const std::size_t common = common_class(dataset);
  core::Rows positives = dataset.all_rows();
  std::erase_if(positives, [&](std::uint32_t row) { return dataset.labels[row] == common; });
  if (dataset.rows() <= nearest_rows || positives.empty() || dataset.columns.empty()) return {};
  const std::size_t for_each = dataset.rows() * (dataset.columns.size() + 4);  // comparing a sum costs as much as 4
  core::Random(1).shuffle(positives);
  positives.resize(std::min(positives.size(), std::max(fewest_examined, most_differences / for_each)));

  const std::vector<Standardised> columns = standardise(dataset);
  const NearestSearch search(dataset, columns, positives);
  std::array<double, nearest_rows + 1> with_kin{};
  for (std::size_t i = 0; i < positives.size(); ++i) ++with_kin[search.count_kin(i)];
  const auto examined = static_cast<double>(positives.size());
  return {.examined = positives.size(),
          .safe = (with_kin[4] + with_kin[5]) / examined,
          .borderline = (with_kin[2] + with_kin[3]) / examined,
          .rare = with_kin[1] / examined,
          .outlier = with_kin[0] / examined,
          .overlap = measure_overlap(dataset, columns, common)};
}

}  // namespace skewbench::data
