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

// The best cut that each lane has been offered. Lanes are compared once a node, not once a column.
template <std::size_t Extent>
class Contest {
 public:
  HWY_INLINE Contest(Strands<Extent> strands, const float* worth_of_label) : strands_(strands) {
#pragma GCC unroll 2
    for (std::size_t k = 0, classes = strands.size(); k < classes; ++k) worth_[k] = worth_of_label[strands[k].label];
  }

  // `name` is slot * most_bins + bin, and units_left(k) gives a strand's units on the left; it is called once for
  // each. A cut with an empty side comes to 0 / 0, which never wins.
  template <class UnitsLeft>
  HWY_INLINE void offer(Ints name, hn::Mask<IntTag> barred, UnitsLeft units_left) {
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
    const Floats impurity = (left_products * right + right_products * left) / (left * right);

    const auto better = hn::Or(impurity < impurity_, hn::And(impurity == impurity_, hn::RebindMask(tag, name < name_)));
    const auto wins = hn::AndNot(hn::RebindMask(tag, barred), better);
    impurity_ = hn::IfThenElse(wins, impurity, impurity_);
    name_ = hn::IfThenElse(hn::RebindMask(IntTag(), wins), name, name_);
  }

  HWY_INLINE bool has_winner() const { return !hn::AllTrue(IntTag(), name_ == ints(nameless)); }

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
  Floats impurity_ = hn::Set(FloatTag(), std::numeric_limits<float>::max());
  Ints name_ = ints(nameless);
};

}  // namespace skewbench::trees::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
