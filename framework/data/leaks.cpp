// Leaks that no one column's summary shows: flags that work together, and ids that pass for measurements.
#include <array>
#include <tuple>
#include <unordered_map>
#include <unordered_set>

#include "core/text.hpp"
#include "data/grid.hpp"

namespace skewbench::data {
namespace {

using namespace formats;

// A column that nearly all negatives have one value in, and so marks the rows where it has another.
struct Flag {
  std::size_t column = 0;
  std::uint64_t usual = 0;
  std::array<std::size_t, 2> raised{};  // by label
};

std::vector<Flag> find_flags(const core::Dataset& dataset) {
  // Boyer and Moore's vote finds the usual value.
  std::vector<Flag> flags(dataset.columns.size());
  std::vector<int> leads(flags.size());
  for (std::size_t row = 0, voters = 0; row < dataset.rows() && voters < 100; voters += 1 - dataset.labels[row++]) {
    for (std::size_t j = 0; j < flags.size() && dataset.labels[row] == 0; ++j) {
      if (leads[j] == 0) flags[j] = {j, bits_of(dataset.row(row)[j])};
      leads[j] += flags[j].usual == bits_of(dataset.row(row)[j]) ? 1 : -1;
    }
  }
  const std::size_t positives = dataset.positives();
  for (std::size_t row = 0; row < dataset.rows() && !flags.empty(); ++row) {
    for (Flag& flag : flags)
      flag.raised[dataset.labels[row]] += bits_of(dataset.row(row)[flag.column]) != flag.usual ? 1 : 0;
    if (row % 64 == 0) std::erase_if(flags, [&](const Flag& flag) { return 20 * flag.raised[0] > positives; });
  }
  const double share = static_cast<double>(positives) / static_cast<double>(dataset.rows());
  std::erase_if(flags, [&](const Flag& flag) {
    const double by_chance = std::pow(share, flag.raised[1]) * static_cast<double>(dataset.columns.size());
    return 20 * flag.raised[0] > flag.raised[1] || by_chance > 0.05;
  });
  return flags;
}

bool is_whole(const core::Dataset& dataset, std::size_t column, std::size_t rows) {
  for (std::size_t row = 0; row < std::min(rows, dataset.rows()); ++row)
    if (const double value = dataset.row(row)[column]; is_number(value) && value != std::trunc(value)) return false;
  return true;
}

// Whether the values of some positives recur, and more among positives than negatives. Most columns fail in a few rows.
bool may_name_entities(const core::Dataset& dataset, std::size_t column, const core::Rows& positives) {
  std::unordered_set<std::uint64_t> values;
  for (const std::uint32_t row : positives)
    if (is_number(dataset.row(row)[column])) values.insert(bits_of(dataset.row(row)[column]));
  if (values.size() < 5) return false;
  std::array<std::size_t, 2> found{};
  for (std::size_t row = 0; row < dataset.rows() && found[0] <= 3 * (found[1] + positives.size()); ++row)
    found[dataset.labels[row]] += values.count(bits_of(dataset.row(row)[column]));
  return found[0] <= 3 * found[1] && 2 * found[1] >= 3 * values.size();
}

// How much more often a positive shares its label with a row of the same value than with one of the next value, as a
// share of what is possible. It is near 0 for a measurement, however strong, and near 1 for an entity's id.
double entity_effect(const core::Dataset& dataset, std::size_t column) {
  using Group = std::array<double, 2>;  // rows and positives
  std::unordered_map<double, Group> by_value;
  for (std::size_t row = 0; row < dataset.rows(); ++row) {
    if (!is_number(dataset.row(row)[column])) continue;
    Group& group = by_value[dataset.row(row)[column]];
    group = {group[0] + 1, group[1] + dataset.labels[row]};
  }
  std::vector<std::pair<double, Group>> groups(by_value.begin(), by_value.end());
  std::ranges::sort(groups);
  double same = 0;
  double next = 0;
  double witnesses = 0;  // each value counts once, so that a common 0 cannot decide
  for (std::size_t g = 0; g < groups.size() && groups.size() >= 20; ++g) {
    const auto [rows, positives] = groups[g].second;
    if (rows < 2 || positives == 0) continue;
    const auto& below = groups[g > 0 ? g - 1 : g + 1].second;
    const auto& above = groups[g + 1 < groups.size() ? g + 1 : g - 1].second;
    witnesses += positives / rows;
    same += positives / rows * (positives - 1) / (rows - 1);
    next += positives / rows * (below[1] / below[0] + above[1] / above[0]) / 2;
  }
  if (dataset.columns[column].categorical())  // whose order means nothing
    next = witnesses * static_cast<double>(dataset.positives()) / static_cast<double>(dataset.rows());
  return witnesses - next < 3.5 ? 0 : (same - next) / (witnesses - next);
}

// Seven digits or more in each, and all as long or very long; and next to no two alike.
bool holds_serial_numbers(const core::Dataset& dataset, std::size_t column) {
  std::vector<double> values;
  for (std::size_t row = 0; row < std::min<std::size_t>(dataset.rows(), 2000); ++row) {
    const double value = dataset.row(row)[column];
    if (value < 1e6) return false;
    if (is_number(value)) values.push_back(value);
  }
  const std::size_t count = values.size();
  std::ranges::sort(values);
  values.erase(std::ranges::unique(values).begin(), values.end());
  if (count < 20 || 100 * values.size() < 99 * count) return false;
  return values[values.size() / 2] >= 1e9 || std::floor(std::log10(values[0])) == std::floor(std::log10(values.back()));
}

}  // namespace

void warn_of_flags(Loaded& loaded, const std::vector<bool>& told) {
  const core::Dataset& dataset = loaded.dataset;
  std::vector<Flag> flags = find_flags(dataset);
  std::erase_if(flags, [&](const Flag& flag) { return told[flag.column]; });
  std::ranges::stable_sort(flags, std::greater(), [](const Flag& flag) { return flag.raised[1]; });
  flags.resize(std::min<std::size_t>(flags.size(), 8));
  std::array<std::size_t, 2> marked{};
  for (std::size_t row = 0; row < dataset.rows() && !flags.empty(); ++row)
    if (std::ranges::any_of(flags,
                            [&](const Flag& flag) { return bits_of(dataset.row(row)[flag.column]) != flag.usual; }))
      ++marked[dataset.labels[row]];
  if (marked[1] < 5 || 4 * marked[1] < 3 * dataset.positives()) return;
  std::vector<std::string> names(flags.size());
  std::ranges::transform(flags, names.begin(), [&](const Flag& flag) { return dataset.columns[flag.column].name; });
  loaded.warn(
      "leak",
      fmt::format("{} {} the label away, by marking {} of the {} positives and {}. What is not known before the label "
                  "is should be left out with --drop.",
                  listed(names), names.size() == 1 ? "gives" : "together give", marked[1], dataset.positives(),
                  core::counted(marked[0], "negative")));
}

void warn_of_ids(Loaded& loaded, const std::vector<bool>& told, bool has_copies) {
  const core::Dataset& dataset = loaded.dataset;
  core::Rows positives;
  for (std::uint32_t row = 0; row < dataset.rows() && positives.size() < 500; ++row)
    if (dataset.labels[row] == 1) positives.push_back(row);
  std::vector<std::string> serials;
  std::optional<std::size_t> entity;
  double strongest = 0.5;
  for (std::size_t j = 0; j < dataset.columns.size(); ++j) {
    if (told[j] || !is_whole(dataset, j, 2000) || loaded.origin.readings[j].style.amounts) continue;
    if (holds_serial_numbers(dataset, j)) serials.push_back(dataset.columns[j].name);
    // Among copied rows, every column would pass for an id.
    if (has_copies || !dataset.groups.empty() || !may_name_entities(dataset, j, positives)) continue;
    if (const double effect = entity_effect(dataset, j); effect > strongest)
      std::tie(entity, strongest) = std::pair(j, effect);
  }
  if (entity) loaded.warn("dependent", shared_label_warning(dataset.columns[*entity].name));
  if (!serials.empty())
    loaded.warn(
        "leak",
        fmt::format("{} {} looks like an id or a time: a long whole number that differs in each row. If it is one, "
                    "leave it out with --drop {}.",
                    serials.size() == 1 ? "Column" : "Each of", listed(serials), core::shell_word(serials[0])));
}

std::string shared_label_warning(const std::string& column) {
  return fmt::format(
      "Rows with the same {0} share their label. If that column names patients or other entities, give --group {1}; if "
      "it gives the label away, give --drop {1}.",
      shown(column), core::shell_word(column));
}

}  // namespace skewbench::data
