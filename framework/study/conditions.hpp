// Training rows that are made harder on purpose: with labels swapped, or with fewer positives.
#pragma once

#include "study/input/node.hpp"
#include "study/splits.hpp"

namespace skewbench::study {

// With more than two classes, every class but the largest is treated as the positives are.
struct Condition {
  enum class Kind {
    noise,  // that share of the positives swap labels with as many negatives
    thin    // that share of the positives is kept, and at least two, so that tuning can train on one and test the other
  };
  Kind kind = Kind::noise;
  double share = 0;

  bool alters() const { return share != (kind == Kind::noise ? 0 : 1); }
  core::Named named() const;
};

// The levels of `noise`, and then those of `thin`.
std::vector<Condition> read_conditions(const Layers& layers);

// Applies a condition to one outer split's training and tuning rows. The draw depends on the seeds alone, so every
// method gets the same rows, and a harsher level alters those that a milder one does, and more.
//
// A table may be too large to copy. So its labels are swapped in place, and are put back when this ends.
class Alteration {
 public:
  Alteration(const core::Dataset& dataset, const Condition& condition, const Seeds& seeds, Partition& rows);
  ~Alteration();
  Alteration(const Alteration&) = delete;
  Alteration& operator=(const Alteration&) = delete;

  // Whether the share of some class came to no row to swap, or to fewer than two to keep.
  bool falls_short() const { return falls_short_; }

 private:
  void swap_labels();

  core::Labels& labels_;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> pairs_;  // of rows; none is in two
  bool falls_short_ = false;
};

}  // namespace skewbench::study
