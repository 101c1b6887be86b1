// Grows a tree depth first. A node's rows lie together, in their first order, and the right child is finished first.
#include "classifiers/trees/grow.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <optional>
#include <utility>

#include "classifiers/trees/key_copy.hpp"
#include "dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "classifiers/trees/simd/grow.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "classifiers/trees/simd/parting-inl.hpp"
#include "classifiers/trees/simd/search-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace skewbench::trees::HWY_NAMESPACE {
namespace {

class Grower {
 public:
  Grower(const Rows& rows, const Table& table, const TreeRows& sample, const Shape& shape, Draws& draws,
         Workspace& workspace)
      : rows_(rows),
        table_(table),
        keys_(table.keys(0), rows.size(), rows.columns),
        sample_(sample),
        shape_(shape),
        draws_(draws),
        space_(workspace) {
    // A power of two keeps equal cuts equal, and the limit keeps a product of three weights within single precision.
    const double scale = std::ldexp(1, -std::ilogb(std::ranges::max(sample.worth)));
    for (std::size_t label = 0; label < sample.worth.size(); ++label)
      worth_[label] = static_cast<float>(std::max(sample.worth[label] * scale, 0x1p-40));
  }

  Tree run() {
    const std::size_t stack = sample_.rows.size() + block;
    for (auto* list : {&space_.rows, &space_.units}) list->resize(std::max(list->size(), 2 * stack));
    space_.columns.resize(rows_.columns);
    std::iota(space_.columns.begin(), space_.columns.end(), 0);
    space_.histograms.resize(sample_.worth.size());
    space_.strands.resize(std::max(space_.strands.size(), sample_.worth.size()));

    Branch root{.spare = stack};
    for (std::size_t label = 0; label < sample_.worth.size(); ++label) {
      std::size_t end = root.count;
      const std::int32_t units = enlist(sample_.edges[label], sample_.edges[label + 1], end);
      add_strand(root, label, end - root.count, units);
    }
    space_.tree.start(rows_, sample_.worth, strands_of(root));
    place(root);
    settle_down_to(0);
    return space_.tree.finish();
  }

 private:
  void settle_down_to(std::size_t waiting) {
    while (space_.waiting.size() > waiting) {
      const Branch branch = space_.waiting.back();
      if (pays_to_copy(branch)) {
        settle_on_copy(branch);
        continue;
      }
      space_.waiting.pop_back();
      if (branch.classes == 2)
        settle<2>(branch);
      else
        settle<std::dynamic_extent>(branch);
    }
  }

  // A copy of all its keys pays if the subtree is likely to read each column again.
  bool pays_to_copy(const Branch& branch) const {
    if (branch.count > keys_.most_to_copy) return false;
    const std::size_t levels = std::min<std::size_t>(shape_.max_depth - branch.depth, std::bit_width(branch.count) - 1);
    return levels * std::min(shape_.features, rows_.columns) > rows_.columns;
  }

  HWY_NOINLINE void settle_on_copy(const Branch& branch) {
    const KeyCopy copy(keys_, std::span(&space_.rows[branch.first], branch.count), rows_.columns);
    const KeyView outer = std::exchange(keys_, copy.view());
    settle_down_to(space_.waiting.size() - 1);
    keys_ = outer;
  }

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
    std::int32_t sum = total(sums);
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

  HWY_INLINE NodeRows rows_of(const Branch& branch, std::span<const Strand> strands) const {
    std::int32_t* rows = space_.rows.data();
    std::int32_t* units = space_.units.data();
    return {rows + branch.first, units + branch.first,    branch.count,
            rows + branch.spare, units + branch.spare,    strands,
            shape_.min_leaf,     space_.histograms.data()};
  }

  HWY_INLINE void place(const Branch& branch) {
    space_.tree.set_share(branch.node, strands_of(branch));
    const bool open = branch.classes > 1 && branch.depth < shape_.max_depth && branch.count >= 2 * shape_.min_leaf;
    if (open)
      space_.waiting.push_back(branch);
    else
      space_.tree.make_leaf(branch.node, strands_of(branch));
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
    NodeRows node = rows_of(branch, strands);
    for (; node.slot < wanted || !contest.has_winner(); node.slot += node.width) {
      if (node.slot == columns.size()) return std::nullopt;
      node.width = node.slot < wanted ? std::min(wanted - node.slot, Workspace::group) : 1;
      for (std::size_t c = 0, i = node.slot; c < node.width; ++c, ++i) {
        if (shape_.shuffled) std::swap(columns[i], columns[i + draws_.below(columns.size() - i)]);
        node.keys[c] = keys_.of(columns[i]);
        node.blocks[c] = (table_.bins(columns[i]) + block - 1) / block;
      }
      if (!contest.is_won()) search<Extent>(node, strands, strands[commonest], contest);
    }
    return contest.winner();
  }

  template <std::size_t Extent>
  HWY_INLINE void split(const Branch& branch, Strands<Extent> strands, const Cut& cut) {
    const std::uint32_t column = space_.columns[cut.slot];
    const Parting<Extent> parting = part<Extent>(rows_of(branch, strands), strands, keys_.of(column), cut.bin);
    const std::uint32_t child =
        space_.tree.fork(branch.node, column, keys_.in_table(parting.low_row), keys_.in_table(parting.high_row));
    const std::size_t classes = strands.size();
    if (const std::size_t needed = branch.first_strand + 2 * classes; space_.strands.size() < needed)
      space_.strands.resize(2 * needed);

    Branch left{child, branch.depth + 1, branch.first, branch.spare, 0, branch.first_strand, 0};
#pragma GCC unroll 2
    for (std::size_t k = 0; k < classes; ++k) add_strand(left, strands[k].label, parting.rows[k], parting.units[k]);
    Branch right{
        child + 1, branch.depth + 1, branch.spare, left.first + left.count, 0, left.first_strand + left.classes, 0};
#pragma GCC unroll 2
    for (std::size_t k = 0; k < classes; ++k)
      add_strand(right, strands[k].label, strands[k].size() - parting.rows[k], strands[k].units - parting.units[k]);

    place(left);
    place(right);
  }

  const Rows& rows_;
  const Table& table_;
  KeyView keys_;
  const TreeRows& sample_;
  const Shape& shape_;
  Draws& draws_;
  Workspace& space_;
  std::array<float, most_classes> worth_;
};

Tree grow_tree(const Rows& rows, const Table& table, const TreeRows& sample, const Shape& shape, Draws& draws,
               Workspace& workspace) {
  return Grower(rows, table, sample, shape, draws, workspace).run();
}

}  // namespace
}  // namespace skewbench::trees::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace skewbench::trees {
namespace {
SKEWBENCH_EXPORT(grow_tree);
}

Tree grow(const Rows& rows, const Table& table, const TreeRows& sample, const Shape& shape, Draws& draws,
          Workspace& workspace) {
  return SKEWBENCH_DISPATCH(grow_tree)(rows, table, sample, shape, draws, workspace);
}

}  // namespace skewbench::trees
#endif
