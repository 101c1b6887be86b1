// A boosted model: a row's score for a class is the sum of the leaves that its features' bins lead to in that class's
// trees.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "../tree.hpp"
#include "features.hpp"

namespace skewbench::trees::gradient {

inline constexpr std::size_t named_bins = 15;
inline constexpr double largest_step = 30;

// The bins after `last_left` go right, and so do those of the first named_bins whose bit is set in `also_right`: the
// gaps of a number, or some levels of a category.
struct Cut {
  std::uint32_t feature = 0;
  std::uint16_t also_right = 0;
  std::uint8_t last_left = UINT8_MAX;

  bool operator==(const Cut&) const = default;
  bool goes_right(std::size_t bin) const { return (bin > last_left) | (also_right >> std::min(bin, named_bins) & 1); }
};

// A leaf leads to itself, by a cut that sends nothing right.
struct Fork {
  Cut cut{};
  std::uint32_t left = 0;  // the right child follows the left one
  float share = 0;         // of the root's sum of second derivatives; 0 throughout if that is not known
  double answer = 0;       // of a leaf; at most largest_step in size

  // A model saves the shares after its trees.
  template <class Archive>
  void serialize(Archive& archive) {
    archive(cut.feature, cut.also_right, cut.last_left, left, answer);
  }
};

// The root is first, and children come after their parent.
using BinTree = std::vector<Fork>;

// Where a tree has few distinct cuts, as a symmetric one does, a row's answers to them are the bits of a key to its
// leaf.
struct Shortcut {
  static constexpr std::size_t keys = 64;

  std::vector<Cut> cuts;  // from the highest bit down
  alignas(16) std::array<std::uint8_t, keys> leaf_of_key{};
};

// None if the tree has too many cuts, or if so few rows would not repay it.
std::unique_ptr<Shortcut> shortcut_of(const BinTree& tree, std::size_t rows);

struct Ensemble {
  std::vector<Feature> features;
  std::vector<BinTree> trees;
  std::uint64_t width = 1;  // the scores of a row; tree t adds to score t % width

  void score(RowList rows, std::span<double> scores) const;

  // Whether a row of this many columns is sure to get a finite score.
  bool is_sound(std::size_t columns) const;
};

// It keeps only the features that the trees use.
Ensemble ensemble_of(std::vector<BinTree> trees, std::span<const Feature> features, std::size_t width);

// The same model as these trees on a row's own values, of which no column has more than 255 thresholds.
Ensemble from_thresholds(std::span<const Tree> trees);

}  // namespace skewbench::trees::gradient
