#include "member.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace skewbench::trees::gradient {
namespace {

template <class Counts>
std::vector<double> class_weights(const Examples& examples, Counts counts) {
  std::vector<double> sums(examples.rows.classes());
  for (std::size_t row = 0; row < examples.size(); ++row)
    if (counts(row)) sums[examples.label(row)] += examples.weights[row];
  return sums;
}

}  // namespace

Member::Member(const Examples& examples, const Part& part, std::vector<Binned> binned, const Sampling& sampling,
               std::uint64_t seed)
    : rows_(examples.rows),
      binned_(std::move(binned)),
      sampling_(sampling),
      draws_(seed),
      weights_(padded(rows_.size())),
      odds_(rows_.size(), class_weights(examples, [&](std::size_t row) { return part.roles[row] == Role::learn; })),
      sums_of_firsts_(rows_.classes()) {
  const std::vector<double> all = class_weights(examples, [](std::size_t /*row*/) { return true; });
  const std::vector<double> real = class_weights(examples, [&](std::size_t row) { return examples.added[row] == 0; });
  for (std::uint32_t row = 0; row < rows_.size(); ++row) {
    const std::size_t label = examples.label(row);
    // A judge also stands for its class's added rows, so that the loss has the balance that the trees learn.
    if (part.roles[row] == Role::judge)
      judges_.push_back({row, static_cast<float>(examples.weights[row] * all[label] / real[label])});
    if (part.roles[row] != Role::learn) continue;
    weights_[row] = static_cast<float>(label == turn_ ? examples.weights[row] : -examples.weights[row]);
    ++learners_;
  }
  for (std::size_t label = rows_.first_scored(); label < rows_.classes(); ++label) {
    trees.push_back({Fork{.share = 1, .answer = odds_.base(label)}});
    if (sampling_.rows >= 1) continue;
    turn_to(label);
    differentiate(weights_, odds_.take(label), derivatives_);
    sums_of_firsts_[label] = derivatives_.first_unit * 0x1p30;
  }
  if (sampling_.rows >= 1) {
    drawn_.rows.resize(rows_.size());
    std::iota(drawn_.rows.begin(), drawn_.rows.end(), 0);
  }
}

void Member::turn_to(std::size_t label) {
  if (label == turn_) return;
  for (const std::size_t changed : {std::exchange(turn_, label), label})
    for (float& weight : rows_.of_class(weights_, changed)) weight = -weight;
}

void Member::add_round(const Growth& growth, double eta) {
  for (std::size_t label = rows_.first_scored(); label < rows_.classes(); ++label) {
    float* odds = odds_.take(label);
    derive(odds, label);
    add_tree(odds, binned_[(label - rows_.first_scored()) % binned_.size()], growth, eta);
    odds_.put_back(label);
  }
}

// Draws the next tree's rows, and finds their derivatives.
void Member::derive(float* odds, std::size_t label) {
  turn_to(label);
  if (sampling_.rows < 1) {
    constexpr float greatest_chance = 0.9F;  // so that even the worst-fitted rows vary from tree to tree
    const auto eagerness = static_cast<float>(sampling_.rows * static_cast<double>(learners_) / sums_of_firsts_[label]);
    draw_rows(weights_, odds, eagerness, greatest_chance, static_cast<std::uint32_t>(draws_.bits()), drawn_);
    differentiate(drawn_.weights, drawn_.odds.data(), derivatives_);
    sums_of_firsts_[label] = derivatives_.first_unit * 0x1p30;
  } else {
    differentiate(weights_, odds, derivatives_);
  }
}

void Member::add_tree(float* odds, const Binned& binned, const Growth& growth, double eta) {
  if (std::exchange(on_sheet_, &binned) != &binned || sampling_.rows < 1)
    sheet_.fill(binned, drawn_.rows, sampling_.columns, sampling_.cuts, draws_);
  const BinTree& tree = trees.emplace_back(grower_.grow(sheet_, derivatives_, growth, eta));

  std::vector<float> factors(tree.size());
  std::ranges::transform(tree, factors.begin(),
                         [](const Fork& fork) { return static_cast<float>(std::exp(fork.answer)); });
  Leaves leaves;
  for (std::size_t first = 0; first < rows_.size(); first += stretch) {
    const std::size_t count = std::min(stretch, rows_.size() - first);
    find_leaves(tree, binned.bins_of_feature, first, count, leaves);
#pragma GCC unroll 4
    for (std::size_t i = 0; i < count; ++i) odds[first + i] *= factors[leaves[i]];
  }
}

double Member::loss() const {
  double sum = 0;
  for (const auto& [row, weight] : judges_) sum += weight * std::log(1.0 + odds_.against(row, rows_.labels[row]));
  return sum;
}

}  // namespace skewbench::trees::gradient
