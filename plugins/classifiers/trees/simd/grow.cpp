// Grows a tree depth first. A node's rows lie together, in their first order, and are parted in place.
#include "classifiers/trees/grow.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include "dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "classifiers/trees/simd/grow.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "classifiers/trees/simd/search-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace skewbench::trees::HWY_NAMESPACE {
namespace {

class Grower {
 public:
  Grower(const Table& table, const TreeRows& sample, const Shape& shape, Draws& draws, Workspace& workspace)
      : table_(table), sample_(sample), shape_(shape), draws_(draws), space_(workspace) {
    // A power of two keeps equal cuts equal, and the limit keeps a product of three weights within single precision.
    const double scale = std::ldexp(1, -std::ilogb(std::max(sample.worth[0], sample.worth[1])));
    for (std::size_t label = 0; label < 2; ++label)
      worth_[label] = static_cast<float>(std::max(sample.worth[label] * scale, 0x1p-40));
  }

  Tree run() {
    for (auto* list : {&space_.rows, &space_.units, &space_.right_rows, &space_.right_units})
      list->resize(std::max(list->size(), sample_.rows.size() + block));
    space_.columns.resize(table_.rows().columns);
    std::iota(space_.columns.begin(), space_.columns.end(), 0);
    space_.nodes.assign(1, {});

    Branch root;
    root.units[0] = enlist(0, sample_.negatives, root.count);
    root.negatives = root.count;
    root.units[1] = enlist(sample_.negatives, sample_.rows.size(), root.count);
    place(root);
    while (!space_.waiting.empty()) {
      const Branch branch = space_.waiting.back();
      space_.waiting.pop_back();
      if (const std::optional<Cut> cut = best_cut(branch))
        split(branch, *cut);
      else
        make_leaf(branch);
    }
    return space_.nodes;
  }

 private:
  // Appends those of these rows that have units to the first `count` of the workspace, and returns their units.
  std::int32_t enlist(std::size_t first, std::size_t end, std::size_t& count) {
    std::int32_t* rows = space_.rows.data() + count;
    std::int32_t* units = space_.units.data() + count;
    std::size_t kept = 0;
    Ints sums = ints(0);
    for (; first + lanes <= end; first += lanes) {
      const Ints unit = load(&sample_.units[first]);
      const auto drawn = unit > ints(0);
      store(packed(load(&sample_.rows[first]), drawn), rows + kept);
      store(packed(unit, drawn), units + kept);
      kept += hn::CountTrue(IntTag(), drawn);
      sums += unit;
    }
    std::int32_t sum = hn::GetLane(hn::SumOfLanes(IntTag(), sums));
    for (; first < end; ++first) {
      rows[kept] = sample_.rows[first];
      sum += units[kept] = sample_.units[first];
      kept += units[kept] > 0;
    }
    count += kept;
    return sum;
  }

  HWY_INLINE void make_leaf(const Branch& branch) {
    const double positives = branch.units[1] * sample_.worth[1];
    space_.nodes[branch.node] = {.left = branch.node,
                                 .answer = positives / (positives + branch.units[0] * sample_.worth[0])};
  }

  // Returns whether the branch may be split.
  HWY_INLINE bool place(const Branch& branch) {
    const bool open = branch.negatives != 0 && branch.negatives != branch.count && branch.depth < shape_.max_depth &&
                      branch.count >= 2 * shape_.min_leaf;
    if (open)
      space_.waiting.push_back(branch);
    else
      make_leaf(branch);
    return open;
  }

  std::optional<Cut> best_cut(const Branch& branch) {
    std::vector<std::uint32_t>& columns = space_.columns;
    const std::size_t wanted = std::min(shape_.features, columns.size());
    Contest contest(branch, worth_);
    for (std::size_t slot = 0; slot < wanted || !contest.has_winner();) {
      if (slot == columns.size()) return std::nullopt;
      const std::size_t width = slot < wanted ? std::min(wanted - slot, Workspace::group) : 1;
      if (shape_.shuffled)
        for (std::size_t i = slot; i < slot + width; ++i)
          std::swap(columns[i], columns[i + draws_.below(columns.size() - i)]);
      if (width == 3)
        Search<3>(table_, space_, branch, slot).run(contest, shape_.min_leaf);
      else if (width == 2)
        Search<2>(table_, space_, branch, slot).run(contest, shape_.min_leaf);
      else
        Search<1>(table_, space_, branch, slot).run(contest, shape_.min_leaf);
      slot += width;
    }
    return contest.winner();
  }

  // Whole vectors are stored past the branch's end. That is free, since the right child is always finished first.
  void split(const Branch& branch, const Cut& cut) {
    const IntTag tag;
    const std::uint32_t column = space_.columns[cut.slot];
    const Key* keys = table_.keys(column);
    std::int32_t* rows = &space_.rows[branch.first];
    std::int32_t* units = &space_.units[branch.first];
    std::int32_t* right_rows = space_.right_rows.data();
    std::int32_t* right_units = space_.right_units.data();
    const Ints bound = ints((cut.bin + 1) << rank_bits);
    const Ints first_positive = ints(table_.rows().negatives);

    // The greatest key on the left and the least on the right, each with a row that has it.
    Ints below = ints(-1);
    Ints above = ints(std::numeric_limits<Key>::max());
    Ints below_row = ints(0);
    Ints above_row = ints(-1);
    std::size_t lefts = 0;
    std::size_t left_negatives = 0;
    const std::size_t count = branch.count;
    for (std::size_t i = 0; i < count; i += lanes) {
      const auto present = hn::Iota(tag, 0) < ints(count - i);
      const Ints row = hn::IfThenElseZero(present, load(rows + i));
      const Ints unit = load(units + i);
      const Ints key = hn::GatherIndex(tag, keys, row);
      const auto left = hn::And(present, key < bound);
      const auto right = hn::AndNot(left, present);

      const auto higher = hn::And(left, key > below);
      below = hn::IfThenElse(higher, key, below);
      below_row = hn::IfThenElse(higher, row, below_row);
      const auto lower = hn::AndNot(key > above, right);
      above = hn::IfThenElse(lower, key, above);
      above_row = hn::IfThenElse(lower, row, above_row);

      store(packed(row, left), rows + lefts);
      store(packed(unit, left), units + lefts);
      store(packed(row, right), right_rows + i - lefts);
      store(packed(unit, right), right_units + i - lefts);
      lefts += hn::CountTrue(tag, left);
      left_negatives += hn::CountTrue(tag, hn::And(left, row < first_positive));
    }

    const auto has_right = above_row > ints(-1);
    const double low = table_.rows().values[first_where(below == hn::MaxOfLanes(tag, below), below_row)][column];
    const double high =
        table_.rows().values[first_where(hn::And(has_right, above == hn::MinOfLanes(tag, above)), above_row)][column];
    const double middle = low / 2 + high / 2;
    const auto child = static_cast<std::uint32_t>(space_.nodes.size());
    space_.nodes[branch.node] = {low <= middle && middle < high ? middle : low, column, child};
    space_.nodes.emplace_back();
    space_.nodes.emplace_back();

    place({child, branch.depth + 1, branch.first, lefts, left_negatives, cut.left_units});
    if (place({child + 1,
               branch.depth + 1,
               branch.first + lefts,
               count - lefts,
               branch.negatives - left_negatives,
               {branch.units[0] - cut.left_units[0], branch.units[1] - cut.left_units[1]}})) {
      for (std::size_t i = 0; i < count - lefts; i += lanes) {
        store(load(right_rows + i), rows + lefts + i);
        store(load(right_units + i), units + lefts + i);
      }
    }
  }

  const Table& table_;
  const TreeRows& sample_;
  const Shape& shape_;
  Draws& draws_;
  Workspace& space_;
  std::array<float, 2> worth_{};
};

Tree grow_tree(const Table& table, const TreeRows& sample, const Shape& shape, Draws& draws, Workspace& workspace) {
  return Grower(table, sample, shape, draws, workspace).run();
}

}  // namespace
}  // namespace skewbench::trees::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace skewbench::trees {
namespace {
SKEWBENCH_EXPORT(grow_tree);
}

Tree grow(const Table& table, const TreeRows& sample, const Shape& shape, Draws& draws, Workspace& workspace) {
  return SKEWBENCH_DISPATCH(grow_tree)(table, sample, shape, draws, workspace);
}

}  // namespace skewbench::trees
#endif
