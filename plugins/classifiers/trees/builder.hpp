// Writes down a tree as the learner decides on its nodes. It keeps its memory from one tree to the next.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "tree.hpp"

namespace skewbench::trees {

// The rows of one class in a node.
struct Strand {
  std::uint32_t label;
  std::uint32_t begin;  // counted from the node's first row
  std::uint32_t end;
  std::int32_t units;

  std::size_t size() const { return end - begin; }
};

class TreeBuilder {
 public:
  // A strand's weight is its units times the worth of its class.
  void start(const Rows& rows, std::span<const double> worth, std::span<const Strand> root) {
    rows_ = &rows;
    worth_ = worth;
    per_weight_ = 1 / weight_of(root);
    tree_.nodes.assign(1, {});
    tree_.answers.clear();
    pure_answers_.assign(worth.size(), none);
    gaps_.clear();
  }

  void set_share(std::uint32_t node, std::span<const Strand> strands) {
    tree_.nodes[node].share = static_cast<float>(weight_of(strands) * per_weight_);
  }

  // Its answer is each scored class's share of its weight.
  void make_leaf(std::uint32_t node, std::span<const Strand> strands) {
    std::uint32_t own = none;
    std::uint32_t& answer = strands.size() == 1 ? pure_answers_[strands[0].label] : own;
    if (answer == none) answer = add_answer(strands);
    tree_.nodes[node].left = node;
    tree_.nodes[node].answer = answer;
  }

  // The threshold will lie midway between these two rows' values. Returns the left child.
  std::uint32_t fork(std::uint32_t node, std::uint32_t column, std::int32_t low_row, std::int32_t high_row) {
    const auto child = static_cast<std::uint32_t>(tree_.nodes.size());
    tree_.nodes[node].column = column;
    tree_.nodes[node].left = child;
    tree_.nodes.emplace_back();
    tree_.nodes.emplace_back();
    gaps_.push_back({node, low_row, high_row});
    return child;
  }

  // The values are fetched only here, where no load waits for another node's.
  Tree finish() {
    for (const auto& [at, low_row, high_row] : gaps_) {
      Node& node = tree_.nodes[at];
      const double low = rows_->values[low_row][node.column];
      const double high = rows_->values[high_row][node.column];
      const double middle = low / 2 + high / 2;
      node.threshold = low <= middle && middle < high ? middle : low;
    }
    return tree_;
  }

 private:
  static constexpr std::uint32_t none = UINT32_MAX;

  struct Gap {
    std::uint32_t node;
    std::int32_t low_row;
    std::int32_t high_row;
  };

  double weight_of(Strand strand) const { return strand.units * worth_[strand.label]; }

  double weight_of(std::span<const Strand> strands) const {
    double sum = 0;
    for (const Strand strand : strands) sum += weight_of(strand);
    return sum;
  }

  std::uint32_t add_answer(std::span<const Strand> strands) {
    std::vector<double>& answers = tree_.answers;
    const std::size_t start = answers.size();
    const std::size_t first_scored = rows_->first_scored();
    const double total = weight_of(strands);
    for (std::size_t k = 0; k < rows_->width(); ++k) answers.push_back(0);
    for (const Strand strand : strands)
      if (strand.label >= first_scored) answers[start + strand.label - first_scored] = weight_of(strand) / total;
    return static_cast<std::uint32_t>(start);
  }

  const Rows* rows_ = nullptr;
  std::span<const double> worth_;
  double per_weight_ = 0;
  Tree tree_;
  std::vector<std::uint32_t> pure_answers_;  // by label: the leaves of one class share their answer
  std::vector<Gap> gaps_;
};

}  // namespace skewbench::trees
