// The loops that gradient boosting spends its time in. They give the same bits at every SIMD level.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "model.hpp"

namespace skewbench::trees::gradient {

// Arrays of numbers that a pass reads are padded with zeros to a multiple of this.
inline constexpr std::size_t widest_vector = 16;
inline std::size_t padded(std::size_t count) { return (count + widest_vector - 1) / widest_vector * widest_vector; }

// Whole numbers of units of the loss's derivatives: the first in the high half, and the second, which is never
// negative, in the low half. So one addition sums both.
using Sums = std::int64_t;

// Of the logistic loss.
struct Derivatives {
  std::vector<Sums> of_row;
  Sums total = 0;
  double first_unit = 0;  // each unit is 2^-30 of the sum of its kind, without signs
  double second_unit = 0;

  double first(Sums sums) const { return static_cast<double>(sums >> 32) * first_unit; }
  double second(Sums sums) const { return static_cast<double>(sums & UINT32_MAX) * second_unit; }
};

// A row keeps its odds and not their logarithm, so only a leaf needs an exponential. Each pass that reads them first
// brings them within this factor of 1.
inline constexpr float surest_odds = 1e12F;

// The rows as one tree is to fit them. Those from `first` to before `end` are of its class.
struct Targets {
  std::span<const float> weights;
  float* odds = nullptr;
  std::size_t first = 0;
  std::size_t end = 0;
};

// The sums of the first derivatives, without signs, and of the second.
std::array<double, 2> sum_derivatives(const Targets& targets);

void differentiate(const Targets& targets, Derivatives& derivatives);

struct Drawn {
  std::vector<std::uint32_t> rows;
  std::vector<float> weights;  // each divided by its row's chance
  std::vector<float> odds;
};

// A row that learns has a chance of `eagerness` times the size of its first derivative, and at most `greatest_chance`.
void draw_rows(const Targets& targets, const Role* roles, float eagerness, float greatest_chance, std::uint32_t seed,
               Drawn& drawn);

// What decides the worth of a node's cuts, in the units of Sums.
struct Terms {
  Sums total = 0;
  std::int32_t least_second = 0;  // of a side
  float lambda = 0;
  float whole = 0;  // the node's worth without a cut

  // Where the leaves must keep an order: for each cut 1 if the right may not be the lower, -1 if not the higher, or 0;
  // and the range of first / (second + lambda), which falls as a leaf rises.
  std::span<const float> directions;
  float lowest = 0;
  float highest = 0;
};

// Adds what the node would gain by each cut, if anything, in single precision. Returns the greatest of the sums.
float add_gains(std::span<const Sums> rights, const Terms& terms, float* gains);

// The first place from `start` on with at least this gain, or the end.
std::size_t find_gain(std::span<const float> gains, std::size_t start, float least);

void subtract(std::span<Sums> sums, const Sums* part);

void find_number_bins(const Feature& feature, RowList rows, std::uint8_t* bins);

// So many rows stay in the cache from one loop over them to the next.
inline constexpr std::size_t stretch = 1024;

// Of the rows from `first` on, those whose bit is set. So a cut is put to many rows at once.
struct Band {
  std::size_t first;
  std::uint64_t members;
};
inline constexpr std::size_t band_rows = 64;

// Some rows, by their places on a sheet. No band is empty.
struct Places {
  std::vector<Band> bands{};
  std::size_t count = 0;
};

// Moves from `lefts` to `rights` the rows whose bins the cut sends right.
void part_rows(const std::uint8_t* bins, const Cut& cut, Places& lefts, Places& rights);

// Takes bands from the front until it has listed a stretch of rows, or all. Returns how many rows.
using Listed = std::array<std::uint32_t, stretch + 2 * band_rows>;
std::size_t list_rows(std::span<const Band>& bands, Listed& rows);

// The leaf of each of `count` rows from `first` on. The tree's shortcut is optional.
using Leaves = std::array<std::uint32_t, stretch>;
void find_leaves(const BinTree& tree, const Shortcut* shortcut, std::span<const std::uint8_t* const> bins_of_feature,
                 std::size_t first, std::size_t count, Leaves& leaves);

}  // namespace skewbench::trees::gradient
