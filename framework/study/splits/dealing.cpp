#include "study/splits/dealing.hpp"

#include <cmath>
#include <tuple>
#include <utility>

#include "core/random.hpp"

namespace skewbench::study {
namespace {

ByClass count_rows(const core::Dataset& dataset, const core::Rows& rows) {
  ByClass counts(dataset.class_count());
  for (const std::uint32_t row : rows) ++counts[dataset.labels[row]];
  return counts;
}

// The first is one side, and the others are the other.
core::Labels dealing_order(const ByClass& sizes) {
  return sizes.size() == 2 ? core::Labels{0, 1} : core::largest_first(sizes);
}

// The classes that each group has among some rows, in dealing order.
class GroupShares {
 public:
  struct Share {
    std::uint8_t label = 0;
    std::size_t rows = 0;
  };

  GroupShares(const core::Dataset& dataset, const core::Rows& rows, const core::Labels& order)
      : starts_(std::ranges::max(dataset.groups) + 2) {
    std::vector<core::Rows> groups_of(order.size());  // the group of each row of a class
    for (const std::uint32_t row : rows) {
      groups_of[dataset.labels[row]].push_back(dataset.groups[row]);
      ++starts_[dataset.groups[row] + 1];
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    ends_ = starts_;
    shares_.resize(rows.size());
    for (const std::uint8_t label : order) {
      for (const std::uint32_t group : groups_of[label]) {
        std::uint32_t& end = ends_[group];
        if (end == starts_[group] || shares_[end - 1].label != label) shares_[end++].label = label;
        ++shares_[end - 1].rows;
      }
    }
  }

  std::uint32_t groups() const { return starts_.size() - 1; }
  std::span<const Share> of(std::uint32_t group) const {
    return std::span(shares_).subspan(starts_[group], ends_[group] - starts_[group]);
  }

 private:
  std::vector<Share> shares_;  // each group has room for as many as it has rows
  core::Rows starts_;
  core::Rows ends_;
};

// Places in `rows`, shuffled, of each class.
std::vector<core::Rows> shuffled_classes(const core::Dataset& dataset, const core::Rows& rows, std::uint64_t seed) {
  std::vector<core::Rows> classes(dataset.class_count());
  for (std::uint32_t i = 0; i < rows.size(); ++i) classes[dataset.labels[rows[i]]].push_back(i);
  core::Random random(seed);
  for (core::Rows& places : classes) random.shuffle(places);
  return classes;
}

// Deals the rows like cards, one class after the other, so that folds differ by at most one row in each and in all.
Folds deal_rows(const core::Dataset& dataset, const core::Rows& rows, std::uint32_t count, std::uint64_t seed) {
  const std::vector<core::Rows> classes = shuffled_classes(dataset, rows, seed);
  Folds folds(rows.size());
  std::size_t dealt = 0;
  for (const std::uint8_t label : dealing_order(count_rows(dataset, rows)))
    for (const std::uint32_t place : classes[label]) folds[place] = dealt++ % count;
  return folds;
}

// Gives each group, roughly the largest first, to a fold that still lacks its sides, then to one that lacks its
// classes, or else to the one where it least upsets their shares. Groups of both sides go first, which gives every fold
// both where that can be done. Sizes are jittered, or groups of unequal size would fall the same way in every repeat.
Folds deal_groups(const core::Dataset& dataset, const core::Rows& rows, std::uint32_t count, std::uint64_t seed) {
  const ByClass sizes = count_rows(dataset, rows);
  const std::vector<double> totals(sizes.begin(), sizes.end());
  const core::Labels order = dealing_order(sizes);
  const GroupShares shares(dataset, rows, order);
  const auto sides_of = [&](std::uint32_t group) {
    return std::array{shares.of(group).front().label == order[0], shares.of(group).back().label != order[0]};
  };

  core::Random random(seed);
  std::vector<std::tuple<bool, double, std::uint32_t>> queue;
  queue.reserve(shares.groups());
  for (std::uint32_t group = 0; group < shares.groups(); ++group) {
    if (shares.of(group).empty()) continue;
    double size = 0;
    for (const auto& share : shares.of(group)) size += share.rows / totals[share.label];
    queue.emplace_back(sides_of(group) == std::array{true, true}, size * (1 + random.uniform()), group);
  }
  std::ranges::sort(queue, std::greater());

  struct Load {
    ByClass classes;
    std::array<std::size_t, 2> sides{};
  };
  std::vector<Load> loads(count, {ByClass(sizes.size())});
  Folds fold_of(shares.groups());
  for (const auto& item : queue) {
    const std::uint32_t group = std::get<2>(item);
    const std::array<bool, 2> sides = sides_of(group);
    const auto cost = [&](const Load& load) {
      int new_sides = 0;
      for (const int side : {0, 1}) new_sides += sides[side] && load.sides[side] == 0 ? 1 : 0;
      int new_classes = 0;
      double upset = 0;
      for (const auto& share : shares.of(group)) {
        new_classes += load.classes[share.label] == 0 ? 1 : 0;
        upset += share.rows * load.classes[share.label] / (totals[share.label] * totals[share.label]);
      }
      // Otherwise the first group of every small class would go to one fold.
      const std::size_t crowd = sizes.size() > 2 ? load.sides[1] : 0;
      return std::tuple(-new_sides, -new_classes, upset, crowd);
    };
    const auto best = std::ranges::min_element(loads, {}, cost);
    for (const auto& share : shares.of(group)) {
      best->classes[share.label] += share.rows;
      best->sides[share.label == order[0] ? 0 : 1] += share.rows;
    }
    fold_of[group] = best - loads.begin();
  }

  Folds folds(rows.size());
  std::ranges::transform(rows, folds.begin(), [&](std::uint32_t row) { return fold_of[dataset.groups[row]]; });
  return folds;
}

std::array<std::size_t, 2> count_groups(const core::Dataset& dataset, const core::Rows& rows) {
  const std::uint8_t first = dealing_order(count_rows(dataset, rows))[0];
  std::vector<std::array<bool, 2>> seen(std::ranges::max(dataset.groups) + 1);
  std::array<std::size_t, 2> counts{};
  for (const std::uint32_t row : rows) {
    const int side = dataset.labels[row] == first ? 0 : 1;
    counts[side] += std::exchange(seen[dataset.groups[row]][side], true) ? 0 : 1;
  }
  return counts;
}

// The audit finds groups only where each side has two. A training part may have one, and is then tuned on its rows:
// that can spoil a choice, but flatters no test score.
bool deals_groups(const core::Dataset& dataset, const core::Rows& rows) {
  return !dataset.groups.empty() && (!dataset.groups_found || std::ranges::min(count_groups(dataset, rows)) >= 2);
}

// Each group goes to the part that lacks the largest share of the rows of its last class, so a size may be missed by
// part of a group.
Partition draw_groups(const core::Dataset& dataset, const std::array<ByClass, 3>& wanted, std::uint64_t seed) {
  const core::Labels order = dealing_order(core::class_sizes(dataset.labels, dataset.class_count()));
  const GroupShares shares(dataset, dataset.all_rows(), order);
  core::Rows groups(shares.groups());
  std::iota(groups.begin(), groups.end(), 0);
  core::Random(seed).shuffle(groups);
  std::erase_if(groups, [&](std::uint32_t group) { return shares.of(group).empty(); });
  std::ranges::stable_sort(groups, std::greater(), [&](std::uint32_t group) {
    return std::ranges::find(order, shares.of(group).back().label);
  });
  std::array<ByClass, 3> taken;
  taken.fill(ByClass(order.size()));
  std::vector<std::size_t> part_of(shares.groups(), taken.size());
  for (const std::uint32_t group : groups) {
    const std::uint8_t label = shares.of(group).back().label;
    const auto filled = [&](std::size_t part) {
      return wanted[part][label] == 0 ? 1 : static_cast<double>(taken[part][label]) / wanted[part][label];
    };
    const std::size_t part = std::ranges::min({0U, 2U, 1U}, {}, filled);
    if (filled(part) >= 1) continue;
    part_of[group] = part;
    for (const auto& share : shares.of(group)) taken[part][share.label] += share.rows;
  }
  std::array<core::Rows, 4> parts;  // the last is not drawn
  for (std::uint32_t row = 0; row < dataset.rows(); ++row) parts[part_of[dataset.groups[row]]].push_back(row);
  return {parts[0], parts[1], parts[2]};
}

// So many rows, shared among the classes. Each class in turn takes its rounded share of what is left, so no class has
// fewer of more rows, or more than it has.
ByClass share_out(const ByClass& sizes, std::size_t wanted) {
  ByClass shares(sizes.size());
  std::size_t left = std::accumulate(sizes.begin(), sizes.end(), std::size_t{0});
  core::Labels order = dealing_order(sizes);
  std::ranges::reverse(order);
  for (const std::uint8_t label : order) {
    shares[label] = std::llround(static_cast<double>(sizes[label]) / static_cast<double>(left) * wanted);
    wanted -= shares[label];
    left -= sizes[label];
  }
  return shares;
}

}  // namespace

std::array<std::size_t, 2> count_units(const core::Dataset& dataset, const core::Rows& rows) {
  if (deals_groups(dataset, rows)) return count_groups(dataset, rows);
  const ByClass sizes = count_rows(dataset, rows);
  const std::size_t first = sizes[dealing_order(sizes)[0]];
  return {first, rows.size() - first};
}

Folds deal(const core::Dataset& dataset, const core::Rows& rows, std::uint32_t count, std::uint64_t seed) {
  return (deals_groups(dataset, rows) ? deal_groups : deal_rows)(dataset, rows, count, seed);
}

// Rounding running totals never overdraws a class.
std::array<ByClass, 3> draw_sizes(const core::Dataset& dataset, const core::Protocol& protocol) {
  const ByClass whole = core::class_sizes(dataset.labels, dataset.class_count());
  std::array<ByClass, 3> sizes;
  std::size_t part = 0;
  std::size_t drawn = 0;
  for (const std::size_t size : {protocol.train, protocol.tune, protocol.test}) {
    sizes[part] = share_out(whole, drawn + size);
    std::ranges::transform(sizes[part], share_out(whole, drawn), sizes[part].begin(), std::minus());
    ++part;
    drawn += size;
  }
  return sizes;
}

Partition draw(const core::Dataset& dataset, const core::Protocol& protocol, std::uint64_t seed) {
  const std::array<ByClass, 3> sizes = draw_sizes(dataset, protocol);
  if (!dataset.groups.empty()) return draw_groups(dataset, sizes, seed);
  std::vector<core::Rows> classes = shuffled_classes(dataset, dataset.all_rows(), seed);
  std::array<core::Rows, 3> parts;
  for (std::size_t part = 0; part < parts.size(); ++part) {
    for (std::size_t label = 0; label < classes.size(); ++label) {
      core::Rows& left = classes[label];
      parts[part].insert(parts[part].end(), left.end() - sizes[part][label], left.end());
      left.resize(left.size() - sizes[part][label]);
    }
    std::ranges::sort(parts[part]);
  }
  return {parts[0], parts[1], parts[2]};
}

}  // namespace skewbench::study
