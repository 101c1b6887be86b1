// A model as the plain parts that it describes through export/1. abi.h has the formulas.
#pragma once

#include <skewbench/abi.h>

#include <cmath>
#include <functional>
#include <optional>

#include "core/matrix.hpp"

namespace skewbench::host {

struct Gaussians {
  std::size_t sum = 0;
  core::Matrix centres;
  core::Matrix gammas;
  std::vector<double> weights;

  double gamma(std::size_t centre, std::size_t column) const {
    return gammas.values.size() == 1 ? gammas.values[0] : gammas.row(centre)[column];
  }
  double exponent(std::size_t centre, std::span<const double> row) const;
};

struct Tree {
  std::size_t sum = 0;
  std::vector<sb_node> nodes;
  core::Matrix answers;
};

inline bool is_leaf(const sb_node& node) { return node.left == 0; }

inline bool goes_right(const sb_node& node, double value) {
  if (std::isnan(value)) return node.gap_right != 0;
  if (node.also_right == 0 || value < 0 || value >= 32) return value > node.threshold;
  const auto whole = static_cast<std::uint32_t>(value);
  return (value > node.threshold) | ((whole == value) & (node.also_right >> whole & 1U));
}

struct Lookup {
  core::Rows columns;
  std::vector<std::int64_t> strides;
  std::vector<std::int64_t> keys;
  std::vector<double> values;
  double otherwise = 0;

  double value(std::span<const double> row) const;
};

struct Shares {
  double total = 1;
  double margin = 0;
};

struct Parts {
  std::size_t columns = 0;         // of a row; the lookups' columns follow these
  std::vector<double> intercepts;  // one for each sum, with the Gaussians' biases
  core::Matrix slopes{};           // a row for each sum, or none
  std::vector<Gaussians> gaussians{};
  std::vector<Tree> trees{};
  std::vector<Lookup> lookups{};
  std::optional<Shares> shares{};

  std::size_t sums() const { return intercepts.size(); }
  bool is_linear() const { return gaussians.empty() && trees.empty() && !shares; }

  // One of the row's values, or a lookup's.
  double value(std::span<const double> row, std::size_t column) const {
    return column < columns ? row[column] : lookups[column - columns].value(row);
  }

  std::uint32_t child(const sb_node& node, std::span<const double> row) const {
    return node.left + (goes_right(node, value(row, node.column)) ? 1 : 0);
  }

  // Those of the leaf that the row reaches from this node.
  std::span<const double> answers(const Tree& tree, std::span<const double> row, std::uint32_t from = 0) const;

  // Without the Gaussians.
  std::vector<double> plain_sums(std::span<const double> row) const;

  double score_of(double sum) const;

  // Plainly and slowly, to check a description by.
  std::vector<double> score(std::span<const double> row) const;
};

// Collects what `describe` tells the host. Throws std::invalid_argument for parts that do not fit together.
Parts collect_parts(std::size_t columns, std::size_t sums, const std::function<void(const sb_parts&)>& describe);

}  // namespace skewbench::host
