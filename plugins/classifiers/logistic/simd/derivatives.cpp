// Some rows at a time are turned into columns, so that a vector holds one feature of several rows.
#include "classifiers/logistic/derivatives.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "classifiers/logistic/simd/derivatives.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// This one needs those two before it.
#include <hwy/contrib/math/math-inl.h>

HWY_BEFORE_NAMESPACE();
namespace skewbench::logistic::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<double, 8>;
using Doubles = hn::Vec<Tag>;
constexpr std::size_t lanes = hn::MaxLanes(Tag());

// The cache holds columns of this length side by side, since it is no power of two.
constexpr std::size_t at_once = 136;
struct alignas(64) Column : std::array<double, at_once> {};

// The products of so many columns with as many others are summed in registers.
constexpr std::size_t tile = 3;

HWY_INLINE Doubles load(const Column& column, std::size_t i) { return hn::Load(Tag(), &column[i]); }
HWY_INLINE double sum_of(Doubles vector) { return hn::GetLane(hn::SumOfLanes(Tag(), vector)); }

void find_scores(const Column* columns, std::span<const double> point, Column& scores) {
  for (std::size_t i = 0; i < at_once; i += lanes) {
    Doubles score = hn::Zero(Tag());
    for (std::size_t j = 0; j < point.size(); ++j)
      score = hn::MulAdd(load(columns[j], i), hn::Set(Tag(), point[j]), score);
    hn::Store(score, Tag(), &scores[i]);
  }
}

// Finds minus each row's first derivative, and the root of its second. Returns the loss.
double weigh_rows(const Column& scores, const Column& costs, Column& errors, Column& roots) {
  const Tag tag;
  const Doubles zero = hn::Zero(tag);
  const Doubles one = hn::Set(tag, 1);
  Column tails;
  for (std::size_t i = 0; i < at_once; i += lanes)
    hn::Store(hn::Exp(tag, hn::Max(hn::Neg(hn::Abs(load(scores, i))), hn::Set(tag, -700))), tag, &tails[i]);
  Doubles loss = zero;
  for (std::size_t i = 0; i < at_once; i += lanes) {
    const Doubles cost = load(costs, i);
    const Doubles margin = hn::CopySign(one, cost) * load(scores, i);
    const Doubles tail = load(tails, i);
    const Doubles share = one / (one + tail);
    hn::Store(cost * hn::IfThenElse(margin > zero, tail * share, share), tag, &errors[i]);
    hn::Store(hn::Sqrt(hn::Abs(cost) * tail) * share, tag, &roots[i]);
    loss = hn::MulAdd(hn::Abs(cost), hn::Max(hn::Neg(margin), zero) + hn::Log1p(tag, tail), loss);
  }
  return sum_of(loss);
}

// Returns the column's product with the errors, and then multiplies it by the roots.
double weigh_column(Column& column, const Column& errors, const Column& roots) {
  Doubles sum = hn::Zero(Tag());
  for (std::size_t i = 0; i < at_once; i += lanes) {
    sum = hn::MulAdd(load(column, i), load(errors, i), sum);
    hn::Store(load(column, i) * load(roots, i), Tag(), &column[i]);
  }
  return sum_of(sum);
}

std::array<double, tile * tile> multiply(const Column* some, const Column* others) {
  std::array<Doubles, tile * tile> sums;
#pragma GCC unroll 9
  for (std::size_t k = 0; k < tile * tile; ++k) sums[k] = hn::Zero(Tag());
  for (std::size_t i = 0; i < at_once; i += lanes) {
#pragma GCC unroll 9
    for (std::size_t k = 0; k < tile * tile; ++k)
      sums[k] = hn::MulAdd(load(some[k / tile], i), load(others[k % tile], i), sums[k]);
  }
  std::array<double, tile * tile> products;
#pragma GCC unroll 9
  for (std::size_t k = 0; k < tile * tile; ++k) products[k] = sum_of(sums[k]);
  return products;
}

void add_products(const Column* columns, std::size_t width, double* hessian) {
  for (std::size_t left = 0; left < width; left += tile) {
    for (std::size_t top = left; top < width; top += tile) {
      const std::array products = multiply(columns + left, columns + top);
      for (std::size_t a = 0; a < tile && left + a < width; ++a)
        for (std::size_t b = 0; b < tile && top + b < width; ++b)
          hessian[(left + a) * width + top + b] += products[a * tile + b];
    }
  }
}

void add_rows(const double* rows, std::span<const double> costs, const double* centre, std::span<const double> point,
              double* sums) {
  const std::size_t width = point.size();
  const std::size_t features = width - 1;
  std::vector<Column> columns(width + tile - 1);
  for (std::size_t first = 0; first < costs.size(); first += at_once) {
    const std::size_t count = std::min(at_once, costs.size() - first);
    for (std::size_t j = 0; j < features; ++j) {
      const double* values = rows + first * features + j;
      const double mean = centre[j];
#pragma GCC unroll 4
      for (std::size_t i = 0; i < count; ++i) columns[j][i] = values[i * features] - mean;
      std::fill(columns[j].begin() + count, columns[j].end(), 0);
    }
    columns[features].fill(1);
    Column own_costs{};
    std::copy_n(&costs[first], count, own_costs.begin());

    Column scores;
    Column errors;
    Column roots;
    find_scores(columns.data(), point, scores);
    sums[(width + 1) * width] += weigh_rows(scores, own_costs, errors, roots);
    for (std::size_t j = 0; j < width; ++j) sums[width * width + j] += weigh_column(columns[j], errors, roots);
    add_products(columns.data(), width, sums);
  }
}

}  // namespace
}  // namespace skewbench::logistic::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace skewbench::logistic {
namespace {

SKEWBENCH_EXPORT(add_rows);

}  // namespace

void add_derivatives(const double* rows, std::span<const double> costs, const double* centre,
                     std::span<const double> point, double* sums) {
  SKEWBENCH_DISPATCH(add_rows)(rows, costs, centre, point, sums);
}

}  // namespace skewbench::logistic
#endif
