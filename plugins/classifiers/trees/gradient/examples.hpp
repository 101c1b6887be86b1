// The training rows as gradient boosting is given them, and the ways to hold some of them out.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "../draws.hpp"
#include "../rows.hpp"

namespace skewbench::trees::gradient {

struct Examples {
  Rows rows;                        // a gap is NaN, and a category's value is the code of its level
  std::vector<std::size_t> levels;  // of each column; 0 for a number
  double weight_scale = 1;          // by which the given weights were multiplied

  // Of each row.
  std::vector<double> weights;        // above 0
  std::vector<std::uint32_t> groups;  // rows with one number are never parted
  std::vector<std::uint8_t> added;    // 1 for a sampler's copy or synthetic row, whose label is no further evidence
  std::vector<double> times;          // or none

  std::size_t size() const { return weights.size(); }
  std::size_t label(std::size_t row) const { return rows.labels[row]; }

  // Of each class, the rows that no sampler added.
  std::vector<std::size_t> real_sizes() const;
};

// The rows in an order that keeps each group together: at random, or by time where they have one.
class Sequence {
 public:
  Sequence(const Examples& examples, Draws& draws);

  std::size_t groups() const { return starts_.size() - 1; }
  std::span<const std::uint32_t> group(std::size_t place) const {
    return std::span(rows_).subspan(starts_[place], starts_[place + 1] - starts_[place]);
  }

 private:
  std::vector<std::uint32_t> rows_;
  std::vector<std::uint32_t> starts_;
};

enum class Role : std::uint8_t { learn, judge, none };

// What one member of the ensemble does with each row.
struct Part {
  std::vector<Role> roles;
  bool votes = true;  // whether its trees enter the model, or only show when to stop
};

Part all_rows_learn(const Examples& examples);

// Each member that is judged has a fold of its own for that. Where rows have times the folds are the latest periods,
// and other members vote, which learn from all rows. A fold never takes the last rows of a class away. There are no
// parts if fewer than two classes can then be held out.
std::vector<Part> hold_out(const Examples& examples, Draws& draws);

}  // namespace skewbench::trees::gradient
