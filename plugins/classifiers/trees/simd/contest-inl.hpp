// The comparison of a node's cuts, compiled once for each SIMD level. Include it after <hwy/highway.h>.
#if defined(SKEWBENCH_TREES_CONTEST_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SKEWBENCH_TREES_CONTEST_INL
#undef SKEWBENCH_TREES_CONTEST_INL
#else
#define SKEWBENCH_TREES_CONTEST_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <limits>
#include <span>

#include "classifiers/trees/grow.hpp"
#include "classifiers/trees/simd/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace skewbench::trees::HWY_NAMESPACE {

struct Cut {
  std::size_t slot;  // the column's place among those tried
  std::size_t bin;   // the last one on the left
};

// A node's classes. Most nodes have two, however many the table has, and their loops are compiled for that number.
template <std::size_t Extent>
using Strands = std::span<const Strand, Extent>;
template <class T, std::size_t Extent>
using ByStrand = std::array<T, std::min(Extent, most_classes)>;

// A node's rows, and the columns that one pass over them reads.
struct NodeRows {
  std::int32_t* rows;
  std::int32_t* units;
  std::size_t count;
  std::int32_t* spare_rows;  // room for as many
  std::int32_t* spare_units;
  std::span<const Strand> strands;
  std::size_t min_leaf;
  Workspace::Histograms* histograms;
  std::size_t slot = 0;  // of the first column
  std::size_t width = 0;
  std::array<const Key*, Workspace::group> keys{};
  std::array<std::size_t, Workspace::group> blocks{};

  HWY_INLINE hn::Mask<IntTag> too_few(Ints rows_left) const {
    return hn::Or(ints(min_leaf) > rows_left, rows_left > ints(count - min_leaf));
  }
};

// One side of a cut in each lane: W and P of grow.hpp.
struct Side {
  Floats weight;
  Floats products;

  // 0 for an empty side.
  HWY_INLINE Floats impurity() const { return products / hn::Max(weight, hn::Set(FloatTag(), 0x1p-60F)); }
};

inline constexpr float no_impurity = std::numeric_limits<float>::max();

// The best cut that each lane has been offered. Lanes are compared once a node, not once a column.
template <std::size_t Extent>
class Contest {
 public:
  HWY_INLINE Contest(Strands<Extent> strands, const float* worth_of_label) : strands_(strands) {
#pragma GCC unroll 2
    for (std::size_t k = 0, classes = strands.size(); k < classes; ++k) worth_[k] = worth_of_label[strands[k].label];
  }

  HWY_INLINE std::size_t classes() const { return strands_.size(); }
  HWY_INLINE Floats impurities() const { return impurity_; }

  // The left and the right. units_left(k) gives a strand's units on the left.
  template <class UnitsLeft>
  HWY_INLINE std::array<Side, 2> sides(UnitsLeft units_left) const {
    const FloatTag tag;
    Floats left = hn::Zero(tag), left_products = left, right = left, right_products = left;
#pragma GCC unroll 2
    for (std::size_t k = 0, classes = strands_.size(); k < classes; ++k) {
      const Ints units = units_left(k);
      const Floats on_left = hn::ConvertTo(tag, units) * hn::Set(tag, worth_[k]);
      const Floats on_right = hn::ConvertTo(tag, ints(strands_[k].units) - units) * hn::Set(tag, worth_[k]);
      // Adding to 0 would give the same, but the compiler may not leave that out.
      left_products = k <= 1 ? left * on_left : left_products + left * on_left;
      right_products = k <= 1 ? right * on_right : right_products + right * on_right;
      left = k == 0 ? on_left : left + on_left;
      right = k == 0 ? on_right : right + on_right;
    }
    return {{{left, left_products}, {right, right_products}}};
  }

  // `name` is slot * most_bins + bin. A cut with an empty side comes to 0 / 0, which never wins.
  template <class UnitsLeft>
  HWY_INLINE void offer(Ints name, hn::Mask<IntTag> barred, UnitsLeft units_left) {
    const FloatTag tag;
    const auto [left, right] = sides(units_left);
    const Floats impurity =
        (left.products * right.weight + right.products * left.weight) / (left.weight * right.weight);

    const auto better = hn::Or(impurity < impurity_, hn::And(impurity == impurity_, hn::RebindMask(tag, name < name_)));
    const auto wins = hn::AndNot(hn::RebindMask(tag, barred), better);
    impurity_ = hn::IfThenElse(wins, impurity, impurity_);
    name_ = hn::IfThenElse(hn::RebindMask(IntTag(), wins), name, name_);
  }

  HWY_INLINE bool has_winner() const { return !hn::AllTrue(IntTag(), name_ == ints(nameless)); }

  // Whether a cut leaves one class on each side. No later column can then win.
  HWY_INLINE bool is_won() const { return !hn::AllFalse(FloatTag(), impurity_ == hn::Zero(FloatTag())); }

  HWY_INLINE Cut winner() const {
    const auto least = hn::RebindMask(IntTag(), impurity_ == hn::MinOfLanes(FloatTag(), impurity_));
    const Ints first = hn::MinOfLanes(IntTag(), hn::IfThenElse(least, name_, ints(nameless)));
    const auto name = static_cast<std::size_t>(hn::GetLane(first));
    return {name / most_bins, name % most_bins};
  }

 private:
  static constexpr std::int32_t nameless = std::numeric_limits<std::int32_t>::max();

  Strands<Extent> strands_;
  ByStrand<float, Extent> worth_;
  Floats impurity_ = hn::Set(FloatTag(), no_impurity);
  Ints name_ = ints(nameless);
};

}  // namespace skewbench::trees::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
