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
    const double scale = std::ldexp(1, -std::ilogb(std::ranges::max(sample.worth)));
    for (std::size_t label = 0; label < sample.worth.size(); ++label)
      worth_[label] = static_cast<float>(std::max(sample.worth[label] * scale, 0x1p-40));
  }

  Tree run() {
    for (auto* list : {&space_.rows, &space_.units, &space_.right_rows, &space_.right_units})
      list->resize(std::max(list->size(), sample_.rows.size() + block));
    space_.columns.resize(table_.rows().columns);
    std::iota(space_.columns.begin(), space_.columns.end(), 0);
    space_.histograms.resize(1 + sample_.worth.size());
    space_.strands.resize(std::max(space_.strands.size(), sample_.worth.size()));

    Branch root;
    for (std::size_t label = 0; label < sample_.worth.size(); ++label) {
      std::size_t end = root.count;
      const std::int32_t units = enlist(sample_.edges[label], sample_.edges[label + 1], end);
      add_strand(root, label, end - root.count, units);
    }
    space_.tree.start(table_.rows(), sample_.worth, strands_of(root));
    place(root);
    while (!space_.waiting.empty()) {
      const Branch branch = space_.waiting.back();
      space_.waiting.pop_back();
      if (branch.classes == 2)
        settle<2>(branch);
      else
        settle<std::dynamic_extent>(branch);
    }
    return space_.tree.finish();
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

  // A class without rows is left out.
  HWY_INLINE void add_strand(Branch& branch, std::uint32_t label, std::uint32_t rows, std::int32_t units) {
    const auto begin = static_cast<std::uint32_t>(branch.count);
    space_.strands[branch.first_strand + branch.classes] = {label, begin, begin + rows, units};
    branch.classes += rows > 0;
    branch.count += rows;
  }

  HWY_INLINE std::span<const Strand> strands_of(const Branch& branch) const {
    return {&space_.strands[branch.first_strand], branch.classes};
  }

  // Returns whether the branch may be split.
  HWY_INLINE bool place(const Branch& branch) {
    space_.tree.set_share(branch.node, strands_of(branch));
    const bool open = branch.classes > 1 && branch.depth < shape_.max_depth && branch.count >= 2 * shape_.min_leaf;
    if (open)
      space_.waiting.push_back(branch);
    else
      space_.tree.make_leaf(branch.node, strands_of(branch));
    return open;
  }

  template <std::size_t Extent>
  void settle(const Branch& branch) {
    ByStrand<Strand, Extent> copy;  // the children's take their place
    const std::span<Strand, Extent> strands(copy.data(), branch.classes);
    std::copy_n(&space_.strands[branch.first_strand], strands.size(), copy.begin());
    if (const std::optional<Cut> cut = best_cut<Extent>(branch, strands))
      split<Extent>(branch, strands, *cut);
    else
      space_.tree.make_leaf(branch.node, strands_of(branch));
  }

  template <std::size_t Extent>
  HWY_INLINE std::optional<Cut> best_cut(const Branch& branch, Strands<Extent> strands) {
    std::size_t commonest = 0;
    for (std::size_t k = 1; k < strands.size(); ++k)
      if (strands[k].size() >= strands[commonest].size()) commonest = k;
    std::vector<std::uint32_t>& columns = space_.columns;
    const std::size_t wanted = std::min(shape_.features, columns.size());
    Contest<Extent> contest(strands, worth_.data());
    for (std::size_t slot = 0; slot < wanted || !contest.has_winner();) {
      if (slot == columns.size()) return std::nullopt;
      const std::size_t width = slot < wanted ? std::min(wanted - slot, Workspace::group) : 1;
      if (shape_.shuffled)
        for (std::size_t i = slot; i < slot + width; ++i)
          std::swap(columns[i], columns[i + draws_.below(columns.size() - i)]);
      if (width == 3)
        Search<3, Extent>(table_, space_, branch, strands, slot).run(contest, strands[commonest], shape_.min_leaf);
      else if (width == 2)
        Search<2, Extent>(table_, space_, branch, strands, slot).run(contest, strands[commonest], shape_.min_leaf);
      else
        Search<1, Extent>(table_, space_, branch, strands, slot).run(contest, strands[commonest], shape_.min_leaf);
      slot += width;
    }
    return contest.winner();
  }

  // What a cut sends left, and the two rows that lie nearest to it.
  template <std::size_t Extent>
  struct Parting {
    ByStrand<std::uint32_t, Extent> rows;
    ByStrand<std::int32_t, Extent> units;
    std::int32_t low_row;
    std::int32_t high_row;
  };

  // Moves the rows that go left to the branch's front, and the others to the workspace's right_rows. Whole vectors are
  // stored past the branch's end. That is free, since the right child is always finished first.
  template <std::size_t Extent>
  HWY_INLINE Parting<Extent> part(const Branch& branch, Strands<Extent> strands, const Cut& cut) {
    const IntTag tag;
    const Key* keys = table_.keys(space_.columns[cut.slot]);
    std::int32_t* rows = &space_.rows[branch.first];
    std::int32_t* units = &space_.units[branch.first];
    std::int32_t* right_rows = space_.right_rows.data();
    std::int32_t* right_units = space_.right_units.data();
    const Ints bound = ints((cut.bin + 1) << rank_bits);

    // The greatest key on the left and the least on the right, each with a row that has it.
    Ints below = ints(-1);
    Ints above = ints(std::numeric_limits<Key>::max());
    Ints below_row = ints(0);
    Ints above_row = ints(-1);
    std::size_t lefts = 0;
    const std::size_t last = strands.size() - 1;
    Parting<Extent> parting;
    ByStrand<Ints, Extent> left_units;
#pragma GCC unroll 2
    for (std::size_t k = 0, classes = strands.size(); k < classes; ++k) {
      parting.rows[k] = 0;
      left_units[k] = ints(0);
    }
    const std::size_t count = branch.count;
    for (std::size_t i = 0; i < count; i += lanes) {
      const Ints at = hn::Iota(tag, 0) + ints(i);
      const auto present = at < ints(count);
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

      auto later = left;
#pragma GCC unroll 2
      for (std::size_t k = 0; k < last; ++k) {
        const auto own = hn::And(later, at < ints(strands[k].end));
        parting.rows[k] += hn::CountTrue(tag, own);
        left_units[k] += hn::IfThenElseZero(own, unit);
        later = hn::AndNot(own, later);
      }
      left_units[last] += hn::IfThenElseZero(later, unit);
    }

    parting.rows[last] = static_cast<std::uint32_t>(lefts - std::reduce(parting.rows.data(), &parting.rows[last]));
#pragma GCC unroll 2
    for (std::size_t k = 0; k <= last; ++k) parting.units[k] = hn::GetLane(hn::SumOfLanes(tag, left_units[k]));
    const auto has_right = above_row > ints(-1);
    parting.low_row = first_where(below == hn::MaxOfLanes(tag, below), below_row);
    parting.high_row = first_where(hn::And(has_right, above == hn::MinOfLanes(tag, above)), above_row);
    return parting;
  }

  template <std::size_t Extent>
  HWY_INLINE void split(const Branch& branch, Strands<Extent> strands, const Cut& cut) {
    const Parting<Extent> parting = part<Extent>(branch, strands, cut);
    const std::uint32_t child =
        space_.tree.fork(branch.node, space_.columns[cut.slot], parting.low_row, parting.high_row);
    const std::size_t classes = strands.size();
    if (const std::size_t needed = branch.first_strand + 2 * classes; space_.strands.size() < needed)
      space_.strands.resize(2 * needed);

    Branch left{child, branch.depth + 1, branch.first, 0, branch.first_strand, 0};
#pragma GCC unroll 2
    for (std::size_t k = 0; k < classes; ++k) add_strand(left, strands[k].label, parting.rows[k], parting.units[k]);
    Branch right{child + 1, branch.depth + 1, left.first + left.count, 0, left.first_strand + left.classes, 0};
#pragma GCC unroll 2
    for (std::size_t k = 0; k < classes; ++k)
      add_strand(right, strands[k].label, strands[k].size() - parting.rows[k], strands[k].units - parting.units[k]);

    place(left);
    if (!place(right)) return;
    std::int32_t* rows = &space_.rows[right.first];
    std::int32_t* units = &space_.units[right.first];
    const std::int32_t* right_rows = space_.right_rows.data();
    const std::int32_t* right_units = space_.right_units.data();
    for (std::size_t i = 0; i < right.count; i += lanes) {
      store(load(right_rows + i), rows + i);
      store(load(right_units + i), units + i);
    }
  }

  const Table& table_;
  const TreeRows& sample_;
  const Shape& shape_;
  Draws& draws_;
  Workspace& space_;
  std::array<float, most_classes> worth_;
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
