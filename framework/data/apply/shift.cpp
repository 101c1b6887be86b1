#include "data/apply/shift.hpp"

#include <algorithm>
#include <bitset>

namespace skewbench::data {
namespace {

using namespace formats;

// Fewer rows than this cannot tell a broken feed from chance.
constexpr std::size_t fewest_rows = 10;

constexpr std::size_t most_sampled = 1000;  // rows of a class

// One feature in the sampled rows of each class.
using ByClass = std::vector<std::vector<double>>;

// Evenly spaced training rows of each class. Among many classes, those too small to measure count as one.
std::vector<core::Rows> sample_rows(const Grid& grid, const core::Dataset& dataset) {
  constexpr std::size_t most_cells = 100'000;
  const std::size_t of_two = std::clamp<std::size_t>(most_cells / grid.width(), 100, most_sampled);
  const std::size_t most = std::clamp<std::size_t>(4 * of_two / dataset.class_count(), 40, of_two);
  std::vector<core::Rows> rows(dataset.class_count());
  for (std::uint32_t row = 0; row < grid.rows(); ++row)
    if (!grid.origins[row].held_out) rows[dataset.labels[row]].push_back(row);
  if (rows.size() > 2) {
    std::ranges::stable_sort(rows, std::greater(), &core::Rows::size);
    for (; rows.size() > 2 && rows.back().size() < fewest_rows; rows.pop_back())
      std::ranges::copy(rows.back(), std::back_inserter(rows[rows.size() - 2]));
    std::erase(rows, core::Rows());
  }
  for (core::Rows& of_class : rows) {
    if (of_class.size() <= most) continue;
    for (std::size_t i = 0; i < most; ++i) of_class[i] = of_class[i * of_class.size() / most];
    of_class.resize(most);
  }
  return rows;
}

std::size_t count_values(const ByClass& values) {
  std::size_t count = 0;
  for (const std::vector<double>& of_class : values) count += of_class.size();
  return count;
}

// Whether the classes fill the bins differently, by Pearson's chi-squared at about the 1% level.
bool differs_by_class(const ByClass& values, const auto& bin_of) {
  std::map<std::size_t, std::vector<double>> bins;
  for (std::size_t label = 0; label < values.size(); ++label)
    for (const double value : values[label]) ++bins.try_emplace(bin_of(value), values.size()).first->second[label];
  const auto all = static_cast<double>(count_values(values));
  double statistic = 0;
  for (const auto& [bin, counts] : bins) {
    const double rows = std::accumulate(counts.begin(), counts.end(), 0.0);
    for (std::size_t label = 0; label < values.size(); ++label) {
      const double expected = rows * static_cast<double>(values[label].size()) / all;
      statistic += std::pow(counts[label] - expected, 2) / expected;
    }
  }
  const auto freedom = static_cast<double>((bins.size() - 1) * (values.size() - 1));
  return freedom > 0 && statistic > freedom + 2.33 * std::sqrt(2 * freedom) + 2.5;
}

void measure_levels(const FeatureSpec& feature, const ByClass& values, Usual& usual) {
  std::map<double, std::size_t> rows;
  for (const std::vector<double>& of_class : values)
    for (const double level : of_class) ++rows[level];
  usual.matters = differs_by_class(values, [](double level) { return static_cast<std::size_t>(level); });
  for (const std::vector<double>& of_class : values) {
    const auto known =
        std::ranges::count_if(of_class, [&](double level) { return rows[level] > 1 && level != feature.gap_level; });
    usual.filled = std::min(usual.filled, static_cast<double>(known) / static_cast<double>(of_class.size()));
  }
  if (feature.levels.size() > core::most_indicators) return;
  usual.shares.resize(feature.levels.size());
  for (const auto& [level, count] : rows)
    usual.shares[static_cast<std::size_t>(level)] =
        static_cast<double>(count) / static_cast<double>(count_values(values));
}

// Where the values thin out towards an end of their range, little should lie beyond it. A counter or a year fills its
// range to the end and goes on, but seldom so far; and nothing goes on below 0 or past a flag's 1.
void measure_limits(std::span<const double> sorted, Usual& usual) {
  if (sorted.empty()) return;
  const double width = usual.highest - usual.lowest;
  const std::size_t tail = sorted.size() / 30;
  const bool thin_below = sorted[tail] > usual.lowest + width / 10;
  const bool thin_above = sorted[sorted.size() - 1 - tail] < usual.highest - width / 10;
  const auto room = [&](bool thin, double end) { return thin ? 0.15 * width : std::max(width, std::abs(end) / 2); };
  usual.floor = usual.lowest - room(thin_below, usual.lowest);
  usual.ceiling = usual.highest + room(thin_above, usual.highest);
  if (!thin_below && usual.lowest >= 0) usual.floor = std::max(usual.floor, 0.0);
  if (usual.is_count && usual.lowest == 0 && usual.highest == 1) usual.ceiling = 1;
}

// The bounds take in every class, since a later table may hold mostly one.
void measure_numbers(const ByClass& values, Usual& usual) {
  constexpr double factor = 4;  // drift seldom reaches it, and a change of unit is mostly 10 or more
  std::vector<double> sorted;
  usual.small = limits::magnitude;
  double nonzero = 1;
  for (std::vector<double> sizes : values) {
    const auto rows = static_cast<double>(sizes.size());
    std::erase_if(sizes, std::not_fn(is_number));
    sorted.insert(sorted.end(), sizes.begin(), sizes.end());
    usual.filled = std::min(usual.filled, static_cast<double>(sizes.size()) / rows);
    std::erase(sizes, 0.0);
    nonzero = std::min(nonzero, static_cast<double>(sizes.size()) / rows);
    if (sizes.empty()) continue;
    for (double& size : sizes) size = std::abs(size);
    std::ranges::sort(sizes);
    const double median = sizes[sizes.size() / 2];
    usual.small = std::min({usual.small, median / factor, sizes[sizes.size() / 5]});
    usual.large = std::max({usual.large, median * factor, sizes[sizes.size() * 4 / 5]});
  }
  if (usual.large == 0) std::swap(usual.small, usual.large);  // the sample has only zeros, and bounds nothing
  usual.is_count = usual.highest - usual.lowest <= 1000 &&
                   std::ranges::all_of(sorted, [](double value) { return value == std::trunc(value); });
  usual.has_zeros = (usual.is_count && usual.lowest <= 0) || 2 * nonzero < usual.filled;
  if (!usual.has_zeros) usual.filled = nonzero;
  std::ranges::sort(sorted);
  measure_limits(sorted, usual);

  // Two bins find a slope in few rows, and more find a bend.
  for (const std::size_t bins : {2, 8}) {
    usual.matters = usual.matters || differs_by_class(values, [&](double value) {
                      if (!is_number(value)) return bins;
                      const auto [first, last] = std::ranges::equal_range(sorted, value);
                      return bins * ((first - sorted.begin()) + (last - sorted.begin())) / (2 * sorted.size());
                    });
  }
}

// The sampled rows of each class that are in a feature's upper half.
using Halves = std::vector<std::bitset<most_sampled>>;

Halves halve(const ByClass& values) {
  std::vector<double> numbers;
  for (const std::vector<double>& of_class : values)
    std::ranges::copy_if(of_class, std::back_inserter(numbers), is_number);
  Halves halves(values.size());
  if (numbers.empty()) return halves;
  std::ranges::sort(numbers);
  const double median = numbers[numbers.size() / 2];
  for (std::size_t label = 0; label < values.size(); ++label)
    for (std::size_t i = 0; i < values[label].size(); ++i)
      halves[label][i] = median < numbers.back() ? values[label][i] > median : values[label][i] == median;
  return halves;
}

// Whether two features go together otherwise in some class than in the first, by four standard errors.
bool interact(const Halves& a, const Halves& b, const std::vector<core::Rows>& rows) {
  const auto size = [&](std::size_t label) { return static_cast<double>(rows[label].size()); };
  const auto correlation = [&](std::size_t label) {
    const auto share = [&](const auto& bits) { return static_cast<double>(bits.count()) / size(label); };
    const double p = share(a[label]);
    const double q = share(b[label]);
    const double spread = std::sqrt(p * (1 - p) * q * (1 - q));
    return spread == 0 ? gap : (share(a[label] & b[label]) - p * q) / spread;
  };
  const double first = correlation(0);
  for (std::size_t label = 1; label < rows.size(); ++label)
    if (std::abs(correlation(label) - first) > 4 * std::sqrt(1 / size(0) + 1 / size(label))) return true;
  return false;
}

}  // namespace

void measure_usual(const Grid& grid, const core::Dataset& dataset, const std::vector<Range>& ranges, TableSpec& spec) {
  const std::vector<core::Rows> rows = sample_rows(grid, dataset);
  constexpr std::size_t most_paired = 200;
  std::vector<std::pair<Usual*, Halves>> paired;
  for (std::size_t k = 0; k < spec.features.size(); ++k) {
    FeatureSpec& feature = spec.features[k];
    if (ranges[k].lowest >= ranges[k].highest) continue;
    ByClass values(rows.size());
    for (std::size_t label = 0; label < rows.size(); ++label)
      for (const std::uint32_t row : rows[label]) values[label].push_back(grid.at(row, feature.position));
    Usual usual{.filled = 1, .lowest = ranges[k].lowest, .highest = ranges[k].highest};
    feature.categorical() ? measure_levels(feature, values, usual) : measure_numbers(values, usual);
    feature.usual = usual;
    if (paired.size() == most_paired) continue;
    const Halves halves = halve(values);
    for (const auto& [other, its_halves] : paired)
      if (interact(halves, its_halves, rows)) feature.usual->matters = other->matters = true;
    paired.emplace_back(&*feature.usual, halves);
  }
  // Where nothing stands out, the model may lean on any.
  if (std::ranges::any_of(spec.features, [](const FeatureSpec& one) { return one.usual && one.usual->matters; }))
    return;
  for (FeatureSpec& feature : spec.features)
    if (feature.usual) feature.usual->matters = true;
}

ShiftCheck::ShiftCheck(const TableSpec& spec) : spec_(spec), counts_(spec.features.size()) {
  for (std::size_t k = 0; k < counts_.size(); ++k)
    if (const std::optional<Usual>& usual = spec.features[k].usual) counts_[k].levels.resize(usual->shares.size());
}

void ShiftCheck::add(std::span<const double> values) {
  ++rows_;
  for (std::size_t k = 0; k < values.size(); ++k) {
    const FeatureSpec& feature = spec_.features[k];
    if (!feature.usual) continue;
    const Usual& usual = *feature.usual;
    const double value = values[k];
    Counts& counts = counts_[k];
    if (!counts.levels.empty() && value >= 0 && value < static_cast<double>(counts.levels.size()))
      ++counts.levels[static_cast<std::size_t>(value)];
    if (!is_number(value) || value == feature.gap_level) {
      ++counts.blank;
    } else if (feature.categorical()) {
      counts.unknown += value < 0 || value >= static_cast<double>(feature.levels.size()) ? 1 : 0;
    } else if (value == 0) {
      ++counts.zero;
    } else if (!usual.is_count || value < usual.lowest || value > usual.highest || value != std::trunc(value)) {
      counts.small += std::abs(value) < usual.small ? 1 : 0;
      counts.large += std::abs(value) > usual.large ? 1 : 0;
      counts.beyond += value < usual.floor || value > usual.ceiling ? 1 : 0;
    }
  }
}

std::string ShiftCheck::scale_fault(const Usual& usual, const Counts& counts) const {
  const auto worded = [&](std::string_view how, std::size_t rows) {
    return fmt::format("is {} in {} of {} rows, as if in another unit; there it ran from {:g} to {:g}", how, rows,
                       rows_, usual.lowest, usual.highest);
  };
  const std::size_t sized = rows_ - counts.blank - counts.zero;
  const double telling = (sized < 5 * fewest_rows ? 0.75 : 0.6) * static_cast<double>(sized);
  const auto are_most = [&](std::size_t rows) { return sized >= fewest_rows && static_cast<double>(rows) >= telling; };
  // Numbers that are far too large upset a model even in a column that it hardly uses.
  if (are_most(counts.large)) return worded("far larger than in training", counts.large);
  if (!usual.matters) return "";
  if (are_most(counts.small)) return worded("far smaller than in training", counts.small);
  const bool many_beyond = 2 * counts.beyond >= fewest_rows && 3 * counts.beyond >= rows_ - counts.blank;
  return many_beyond ? worded("well outside its range in training", counts.beyond) : "";
}

std::string ShiftCheck::loss_fault(const Usual& usual, const Counts& counts, bool is_segment) const {
  if (!usual.matters) return "";
  const auto rows = static_cast<double>(rows_);
  const auto unknown = [&] {
    return fmt::format("has categories that training lacks in {} of {} rows", counts.unknown, rows_);
  };
  for (std::size_t level = 0; level < counts.levels.size(); ++level) {
    const double share = usual.shares[level];
    const bool vanished = counts.levels[level] == 0 && share >= 0.1 && share * rows >= fewest_rows;
    if (vanished && 2 * static_cast<double>(counts.unknown) >= share * rows)
      return unknown() + ", in place of a common one";
  }
  const std::size_t zeros = usual.has_zeros ? 0 : counts.zero;
  const std::size_t lost = counts.blank + counts.unknown + zeros;
  const double expected = usual.filled * rows;
  if (expected < fewest_rows || 10 * static_cast<double>(rows_ - lost) > expected) return "";
  if (2 * counts.unknown > lost) return unknown();
  if (is_segment && usual.filled < 0.9) return "";  // whose rows may have been the blank ones of training
  return fmt::format("is {} in {} of {} rows, unlike in training", 2 * zeros > lost ? "0 or blank" : "blank", lost,
                     rows_);
}

core::Findings ShiftCheck::doubts() const {
  // All rows have one level that is not the usual one, as those of one channel or branch do.
  bool is_segment = false;
  for (std::size_t k = 0; k < counts_.size(); ++k) {
    const std::optional<Usual>& usual = spec_.features[k].usual;
    const std::size_t level = std::ranges::find(counts_[k].levels, rows_) - counts_[k].levels.begin();
    if (usual && counts_[k].blank == 0 && level < usual->shares.size() && usual->shares[level] < 0.8) is_segment = true;
  }
  Names names;
  std::string first;
  for (std::size_t k = 0; k < counts_.size(); ++k) {
    const std::optional<Usual>& usual = spec_.features[k].usual;
    if (!usual) continue;
    std::string text = scale_fault(*usual, counts_[k]);
    if (text.empty()) text = loss_fault(*usual, counts_[k], is_segment);
    if (text.empty()) continue;
    if (names.empty()) first = std::move(text);
    names.push_back(spec_.features[k].name);
  }
  core::Findings found;
  if (names.empty()) return found;
  const std::string others = names.size() > 1 ? fmt::format(" Check {} too.", listed(std::span(names).subspan(1))) : "";
  note(found, "shift", names,
       "Column {} {}.{} If the file is at fault, write it as in training; if such rows are to come, train with them or "
       "give {}.",
       shown(names[0]), first, others, flag("drop", names[0]))
      .level = core::Level::doubt;
  return found;
}

}  // namespace skewbench::data
