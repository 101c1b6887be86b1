#include "study/splits/dealing.hpp"

#include <cmath>
#include <tuple>

#include "core/random.hpp"

namespace skewbench::study {
namespace {

// Places in `rows`, shuffled, of each class.
std::array<core::Rows, 2> shuffled_classes(const core::Dataset& dataset, const core::Rows& rows, std::uint64_t seed) {
  std::array<core::Rows, 2> classes;
  for (std::uint32_t i = 0; i < rows.size(); ++i) classes[dataset.labels[rows[i]]].push_back(i);
  core::Random random(seed);
  for (core::Rows& places : classes) random.shuffle(places);
  return classes;
}

// Deals the rows like cards, one class after the other, so that folds differ by at most one row in each and in all.
Folds deal_rows(const core::Dataset& dataset, const core::Rows& rows, std::uint32_t count, std::uint64_t seed) {
  Folds folds(rows.size());
  std::size_t dealt = 0;
  for (const core::Rows& places : shuffled_classes(dataset, rows, seed))
    for (const std::uint32_t place : places) folds[place] = dealt++ % count;
  return folds;
}

// Gives each group, roughly the largest first, to a fold that still lacks its classes, or else to the one where it
// least upsets the shares of both classes. Groups of both classes go first, which gives every fold both where that can
// be done. Sizes are jittered, or groups of unequal size would fall the same way in every repeat.
Folds deal_groups(const core::Dataset& dataset, const core::Rows& rows, std::uint32_t count, std::uint64_t seed) {
  const std::vector<ByClass> sizes = group_sizes(dataset, rows);
  const auto positives = static_cast<double>(core::count_positives(labels_of(dataset, rows)));
  const std::array<double, 2> totals{static_cast<double>(rows.size()) - positives, positives};

  core::Random random(seed);
  std::vector<std::tuple<bool, double, std::uint32_t>> queue;
  queue.reserve(sizes.size());
  for (std::uint32_t group = 0; group < sizes.size(); ++group)
    if (const ByClass& size = sizes[group]; size[0] + size[1] > 0)
      queue.emplace_back(size[0] > 0 && size[1] > 0,
                         (size[0] / totals[0] + size[1] / totals[1]) * (1 + random.uniform()), group);
  std::ranges::sort(queue, std::greater());

  std::vector<ByClass> loads(count);
  Folds fold_of(sizes.size());
  for (const auto& item : queue) {
    const ByClass& size = sizes[std::get<2>(item)];
    const auto cost = [&](const ByClass& load) {
      std::pair<int, double> total;
      for (const int label : {0, 1}) {
        total.first -= size[label] > 0 && load[label] == 0 ? 1 : 0;
        total.second += size[label] * load[label] / (totals[label] * totals[label]);
      }
      return total;
    };
    const auto best = std::ranges::min_element(loads, {}, cost);
    for (const int label : {0, 1}) (*best)[label] += size[label];
    fold_of[std::get<2>(item)] = best - loads.begin();
  }

  Folds folds(rows.size());
  std::ranges::transform(rows, folds.begin(), [&](std::uint32_t row) { return fold_of[dataset.groups[row]]; });
  return folds;
}

ByClass count_rows(const core::Dataset& dataset, const core::Rows& rows) {
  ByClass counts{};
  for (const std::uint32_t row : rows) ++counts[dataset.labels[row]];
  return counts;
}

ByClass count_groups(const core::Dataset& dataset, const core::Rows& rows) {
  ByClass counts{};
  for (const ByClass& size : group_sizes(dataset, rows))
    for (const int label : {0, 1}) counts[label] += size[label] > 0 ? 1 : 0;
  return counts;
}

// The audit finds groups only where each class has two. A training part may have one, and is then tuned on its rows:
// that can spoil a choice, but flatters no test score.
bool deals_groups(const core::Dataset& dataset, const core::Rows& rows) {
  return !dataset.groups.empty() && (!dataset.groups_found || std::ranges::min(count_groups(dataset, rows)) >= 2);
}

// Each group goes to the part that lacks the largest share of its rows, so a size may be missed by part of a group.
Partition draw_groups(const core::Dataset& dataset, const std::array<ByClass, 3>& wanted, std::uint64_t seed) {
  const std::vector<ByClass> sizes = group_sizes(dataset, dataset.all_rows());
  core::Rows groups(sizes.size());
  std::iota(groups.begin(), groups.end(), 0);
  core::Random(seed).shuffle(groups);
  std::ranges::stable_partition(groups, [&](std::uint32_t group) { return sizes[group][1] > 0; });
  std::array<ByClass, 3> taken{};
  std::vector<std::size_t> part_of(sizes.size(), taken.size());
  for (const std::uint32_t group : groups) {
    const int label = sizes[group][1] > 0 ? 1 : 0;
    const auto filled = [&](std::size_t part) {
      return wanted[part][label] == 0 ? 1 : static_cast<double>(taken[part][label]) / wanted[part][label];
    };
    const std::size_t part = std::ranges::min({0U, 2U, 1U}, {}, filled);
    if (filled(part) >= 1) continue;
    part_of[group] = part;
    for (const int one : {0, 1}) taken[part][one] += sizes[group][one];
  }
  std::array<core::Rows, 4> parts;  // the last is not drawn
  for (std::uint32_t row = 0; row < dataset.rows(); ++row) parts[part_of[dataset.groups[row]]].push_back(row);
  return {parts[0], parts[1], parts[2]};
}

}  // namespace

std::vector<ByClass> group_sizes(const core::Dataset& dataset, const core::Rows& rows) {
  std::vector<ByClass> sizes(std::ranges::max(dataset.groups) + 1);
  for (const std::uint32_t row : rows) ++sizes[dataset.groups[row]][dataset.labels[row]];
  return sizes;
}

ByClass count_units(const core::Dataset& dataset, const core::Rows& rows) {
  return deals_groups(dataset, rows) ? count_groups(dataset, rows) : count_rows(dataset, rows);
}

Folds deal(const core::Dataset& dataset, const core::Rows& rows, std::uint32_t count, std::uint64_t seed) {
  return (deals_groups(dataset, rows) ? deal_groups : deal_rows)(dataset, rows, count, seed);
}

// Rounding running totals never overdraws a class.
std::array<ByClass, 3> draw_sizes(const core::Dataset& dataset, const core::Protocol& protocol) {
  const double share = static_cast<double>(dataset.positives()) / static_cast<double>(dataset.rows());
  std::array<ByClass, 3> sizes{};
  std::size_t part = 0;
  std::size_t drawn = 0;
  for (const std::size_t size : {protocol.train, protocol.tune, protocol.test}) {
    const std::size_t positives = std::llround(share * (drawn + size)) - std::llround(share * drawn);
    sizes[part++] = {size - positives, positives};
    drawn += size;
  }
  return sizes;
}

Partition draw(const core::Dataset& dataset, const core::Protocol& protocol, std::uint64_t seed) {
  const std::array<ByClass, 3> sizes = draw_sizes(dataset, protocol);
  if (!dataset.groups.empty()) return draw_groups(dataset, sizes, seed);
  std::array<core::Rows, 2> classes = shuffled_classes(dataset, dataset.all_rows(), seed);
  std::array<core::Rows, 3> parts;
  for (std::size_t part = 0; part < parts.size(); ++part) {
    for (const int label : {0, 1}) {
      core::Rows& left = classes[label];
      parts[part].insert(parts[part].end(), left.end() - sizes[part][label], left.end());
      left.resize(left.size() - sizes[part][label]);
    }
    std::ranges::sort(parts[part]);
  }
  return {parts[0], parts[1], parts[2]};
}

}  // namespace skewbench::study
