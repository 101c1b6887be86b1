// The training rows as the learner reads them: each column sorted once, and each value replaced by a small key.
//
// A tree cuts a column between two bins. The best Gini cut never lies inside a run of values that all belong to one
// class (Fayyad and Irani 1992), and a run stays one in every subset of the rows. So a run can be one bin at no loss,
// and a column with p positives needs at most 2p + 1 bins, however many negatives it has.
#pragma once

#include <cstddef>
#include <cstdint>
#include <skewbench/numerics/buffer.hpp>
#include <vector>

#include "rows.hpp"

namespace skewbench::trees {

// A key is a value's bin, and below that its rank within the bin. So keys compare as their values do.
using Key = std::int32_t;
inline constexpr int rank_bits = 21;
inline constexpr std::size_t most_bins = 1024;

class Table {
 public:
  // A least size of leaves can force a cut into a run; without `join_runs`, each value has a bin. Where that makes more
  // than most_bins, neighbours share one, by quantiles in which all classes count equally.
  Table(const Rows& rows, bool join_runs, std::size_t threads);

  const Key* keys(std::size_t column) const { return &keys_[column * rows_]; }
  std::size_t bins(std::size_t column) const { return bins_[column]; }

 private:
  std::size_t rows_;
  numerics::Buffer memory_;  // in huge pages, since a small node reads a few keys from all over it
  Key* keys_ = nullptr;
  std::vector<std::uint16_t> bins_;
};

}  // namespace skewbench::trees
