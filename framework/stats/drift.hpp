// Coarse bins of a column's training values, and how far later values have moved from them.
#pragma once

#include "stats/rows.hpp"

namespace skewbench::stats {

// No row can be read from them: an edge is a round number or a common value, and rare levels share one bin.
struct Bins {
  // Of a number, near its deciles. Bin i holds what is above edge i - 1 and at most edge i. A common value has a bin to
  // itself, whose lower edge is the number just below it.
  std::vector<double> edges;

  // Of a category, its common levels in rising order. Each has a bin, and all other levels have the next.
  std::vector<std::uint32_t> levels;

  std::vector<double> means;   // of a number in each bin, or the edge of a bin with too few rows to hide them
  std::vector<double> shares;  // of the weight in each bin, and last of the gaps
  double rows = 0;             // as BinCounts::rows() has them

  std::size_t place(double value) const;  // in `shares`
  bool is_whole() const {
    return shares.size() == edges.size() + levels.size() + 2 && (means.empty() || means.size() == edges.size() + 1);
  }
};

// NaN is a gap, and a category's value is its level.
Bins make_bins(std::span<const double> values, Weights weights, bool categorical);

// Later values, in the same bins.
class BinCounts {
 public:
  explicit BinCounts(const Bins& bins) : bins_(&bins), weights_(bins.shares.size()) {}

  void add(double value, double weight);
  std::vector<double> shares() const;

  // How many rows of equal weight would say as much (Kish).
  double rows() const { return squares_ > 0 ? total_ * total_ / squares_ : 0; }

  // The population stability index, sum (q - p) ln(q / p) over the shares p then and q now. An empty bin counts as
  // half a row.
  double psi() const;

  // What so few rows can give without any drift, about once in a thousand times.
  double psi_by_chance() const;

 private:
  const Bins* bins_;
  std::vector<double> weights_;
  double total_ = 0;
  double squares_ = 0;
};

}  // namespace skewbench::stats
