// Squared distances and the Gaussian kernel exp(-gamma * |a - b|^2), where gamma = 1 / (2 sigma^2).
//
// A value depends on its two points and their frame alone: never on its place in a block, or on the block's size.
// None is NaN or infinite. A kernel value is good to about 1e-5 of itself at worst, and is 0 where it would be below
// 1e-30. The loops are vectorised along `b`, so pass the larger set there.
#pragma once

#include <cstddef>
#include <skewbench/numerics/points.hpp>
#include <span>

namespace skewbench::numerics {

// From the `count` points of `a` that start at `first` to every point of `b`. `out` gets `count` rows that are
// b.stride() apart; the padding at the end of a row is finite and means nothing.
// Distances are in the data's own units, and equal points are at exactly 0.
void squared_distances(const Points& a, std::size_t first, std::size_t count, const Points& b, std::span<float> out);
void gaussian_block(const Points& a, std::size_t first, std::size_t count, const Points& b, double gamma,
                    std::span<float> out);

// The kernel among all the points, for little more than half the work. `out` needs room for points.stride() rows.
void gaussian_square(const Points& points, double gamma, std::span<float> out);

// gaussian_block() for points of `a` in any order, each with b.stride() floats of its own.
struct RowRequest {
  std::size_t point = 0;
  float* out = nullptr;
};
void gaussian_rows(const Points& a, std::span<const RowRequest> requests, const Points& b, double gamma);

// sums[j] += weights[i] * rows[i][j], for each i in turn, in double precision. The size of `sums` is a padded one.
void add_rows(std::span<const float* const> rows, std::span<const double> weights, std::span<double> sums);

// sums[j] += weights[i] * K(centres[i], b[j]), with the bits that gaussian_block() and add_rows() would give.
void add_gaussians(const Points& centres, std::span<const double> weights, const Points& b, double gamma,
                   std::span<double> sums);

// For distances that are kept across widths: exp(-gamma * (squared[j] - offset)), and the sum of those.
// `offset` is at most the least of the distances. The spans may have any size, and may be the same.
void gaussians(std::span<const float> squared, double gamma, float offset, std::span<float> out);
double gaussian_total(std::span<const float> squared, double gamma, float offset);

// In place. Gives 0 below -69, and stops growing at 88.
void exponentiate(std::span<float> values);

}  // namespace skewbench::numerics
