// Columns that give the label away, alone or as flags together, and ids that pass for measurements.
#include <array>
#include <tuple>
#include <unordered_map>
#include <unordered_set>

#include "core/text.hpp"
#include "data/audit/checks.hpp"
#include "formats/cell_parser.hpp"

namespace skewbench::data::audit {
namespace {

using namespace formats;

using Counts = std::array<double, 2>;  // by label

// One column, by label.
struct Summary {
  Counts count{};
  Counts sum{};
  Counts lowest{HUGE_VAL, HUGE_VAL};
  Counts highest{-HUGE_VAL, -HUGE_VAL};
  Counts above{};  // the midpoint of the two classes' means, or in a level where most are positive
  std::vector<Counts> levels;
};

std::vector<Summary> summarize(const core::Dataset& dataset) {
  std::vector<Summary> all(dataset.columns.size());
  const auto each_value = [&](const auto& visit) {
    for (std::size_t row = 0; row < dataset.rows(); ++row)
      for (std::size_t j = 0; j < all.size(); ++j)
        if (const double value = dataset.row(row)[j]; is_number(value)) visit(j, dataset.labels[row], value);
  };
  for (std::size_t j = 0; j < all.size(); ++j) all[j].levels.resize(dataset.columns[j].levels.size());
  each_value([&](std::size_t j, int label, double value) {
    ++all[j].count[label];
    all[j].sum[label] += value;
    all[j].lowest[label] = std::min(all[j].lowest[label], value);
    all[j].highest[label] = std::max(all[j].highest[label], value);
    if (!all[j].levels.empty()) ++all[j].levels[static_cast<std::size_t>(value)][label];
  });
  std::vector<double> midpoints(all.size());
  std::ranges::transform(all, midpoints.begin(), [](const Summary& one) {
    return (one.sum[0] / one.count[0] + one.sum[1] / one.count[1]) / 2;
  });
  each_value([&](std::size_t j, int label, double value) {
    const Counts* level = all[j].levels.empty() ? nullptr : &all[j].levels[static_cast<std::size_t>(value)];
    all[j].above[label] += static_cast<double>(level != nullptr ? (*level)[1] > (*level)[0] : value > midpoints[j]);
  });
  return all;
}

// A property that sorts each class this well is more often a copy of the label than a measurement.
bool tells(const Counts& having, const Counts& sizes) {
  constexpr double telling = 0.98;
  const auto [low, high] = std::minmax({having[0] / sizes[0], having[1] / sizes[1]});
  return sizes[1] >= 5 && high >= telling && low <= std::min(1 - telling, 0.1 * sizes[1] / sizes[0]) + 1e-9;
}

bool gives_label_away(const Summary& column, const Counts& sizes) {
  const bool apart = column.highest[0] < column.lowest[1] || column.highest[1] < column.lowest[0];
  return tells(column.count, sizes) || tells(column.above, sizes) ||
         (apart && column.levels.empty() && std::ranges::min(column.count) >= 5);
}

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

// Seven digits or more in each, and all as long; and next to no two alike.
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
  return std::floor(std::log10(values[0])) == std::floor(std::log10(values.back()));
}

void warn_of_shared_labels(core::Dataset& dataset, const std::string& column) {
  warn(dataset, "dependent", {column},
       fmt::format("Rows with the same {0} share their label. If that column names patients or other entities, give "
                   "--group {1}; if it gives the label away, give --drop {1}.",
                   shown(column), core::shell_word(column)));
}

}  // namespace

std::vector<bool> warn_of_telling_columns(core::Dataset& dataset) {
  const auto positives = static_cast<double>(dataset.positives());
  const Counts sizes{static_cast<double>(dataset.rows()) - positives, positives};
  const std::vector<Summary> summaries = summarize(dataset);
  std::vector<bool> told(summaries.size());
  std::vector<std::string> leaks;
  for (std::size_t j = 0; j < summaries.size(); ++j) {
    told[j] = gives_label_away(summaries[j], sizes);
    if (!told[j]) continue;
    if (dataset.columns[j].levels.size() < 8 || !dataset.groups.empty())
      leaks.push_back(dataset.columns[j].name);
    else
      warn_of_shared_labels(dataset, dataset.columns[j].name);
  }
  if (!leaks.empty())
    warn(dataset, "leak", leaks,
         fmt::format("{} {} gives the label away: alone, it separates the classes. If it is not known before the label "
                     "is, leave it out with --drop.",
                     leaks.size() == 1 ? "Column" : "Each of", listed(leaks)));
  return told;
}

void warn_of_flags(core::Dataset& dataset, const std::vector<bool>& told) {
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
  warn(dataset, "leak", names,
       fmt::format("{} {} the label away, by marking {} of the {} positives and {}. What is not known before the label "
                   "is should be left out with --drop.",
                   listed(names), names.size() == 1 ? "gives" : "together give", marked[1], dataset.positives(),
                   core::counted(marked[0], "negative")));
}

void warn_of_ids(core::Dataset& dataset, const std::vector<bool>& told, bool has_copies) {
  core::Rows positives;
  for (std::uint32_t row = 0; row < dataset.rows() && positives.size() < 500; ++row)
    if (dataset.labels[row] == 1) positives.push_back(row);
  std::vector<std::string> serials;
  std::optional<std::size_t> entity;
  double strongest = 0.5;
  for (std::size_t j = 0; j < dataset.columns.size(); ++j) {
    if (told[j] || !is_whole(dataset, j, 2000)) continue;
    if (holds_serial_numbers(dataset, j)) serials.push_back(dataset.columns[j].name);
    // Among copied rows, every column would pass for an id.
    if (has_copies || !dataset.groups.empty() || !may_name_entities(dataset, j, positives)) continue;
    if (const double effect = entity_effect(dataset, j); effect > strongest)
      std::tie(entity, strongest) = std::pair(j, effect);
  }
  if (entity) warn_of_shared_labels(dataset, dataset.columns[*entity].name);
  if (!serials.empty())
    warn(dataset, "leak", serials,
         fmt::format("{} {} looks like an id or a time: a long whole number that differs in each row. If it is one, "
                     "leave it out with --drop {}.",
                     serials.size() == 1 ? "Column" : "Each of", listed(serials), core::shell_word(serials[0])));
}

}  // namespace skewbench::data::audit
