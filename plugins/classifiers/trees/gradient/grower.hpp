// One tree of Newton steps (Friedman 2001; Chen and Guestrin 2016). With G and H the sums of the loss's first and
// second derivatives over a node's rows,
//
//   a leaf's step is  -G / (H + lambda),  and a cut maximises  G^2 / (H + lambda)  summed over its sides.
//
// In a symmetric tree (Prokhorenkova et al. 2018) all the nodes of a level choose one cut together, which leaves far
// less room to fit noise. Unlike the paper's, a node that would not gain by that cut stays whole for the next level.
//
// Derivatives are whole numbers, so the larger child's histogram is exactly its parent's less the smaller's.
#pragma once

#include <optional>
#include <vector>

#include "sheet.hpp"

namespace skewbench::trees::gradient {

struct Growth {
  std::size_t max_depth = 0;
  bool symmetric = false;
  double lambda = 0;
  double least_second = 0;  // of a leaf

  // Of each feature, or none: 1 if the score may not fall as it rises, -1 if the score may not rise, or 0.
  std::vector<float> directions{};
};

// Keeps its memory from one tree to the next.
class Grower {
 public:
  // Each leaf answers `eta` times its step.
  BinTree grow(Sheet& sheet, const Derivatives& derivatives, const Growth& growth, double eta);

 private:
  // A node that may still be cut.
  struct Branch {
    std::uint32_t node = 0;
    Sums sums = 0;
    double lowest = 0;  // of the steps beneath it, where they must keep an order
    double highest = 0;
    Places rows{};
    Histogram histogram{};
  };

  float share(Sums sums) const;
  double free_step(Sums sums) const;
  double step(Sums sums, const Branch& within) const;
  double worth(Sums sums, const Branch& within) const;
  double worth_after(const Branch& branch, std::size_t cut) const;
  bool is_heavy_enough(Sums sums, int leaves) const;
  std::optional<std::size_t> best_cut(std::span<const Branch> branches);
  std::array<Branch, 2> fork(const Branch& branch, std::size_t cut);
  void share_rows(Branch& parent, std::size_t cut, std::array<Branch, 2>& children);
  void make_leaf(Branch& branch);
  void split(std::span<Branch> branches, std::size_t depth);
  Histogram take_histogram();

  // Of the tree that is growing.
  Sheet* sheet_ = nullptr;
  const Derivatives* derivatives_ = nullptr;
  const Growth* growth_ = nullptr;
  double eta_ = 0;
  std::int32_t least_units_ = 0;
  BinTree tree_;

  std::vector<Histogram> idle_;
  std::vector<float> gains_;       // of each cut
  std::vector<float> directions_;  // of each cut, or none
};

}  // namespace skewbench::trees::gradient
