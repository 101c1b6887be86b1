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
  for (std::size_t label = 0; label < sums.size(); ++label) {
    double sum = 0;
    for (std::size_t row = examples.rows.edges[label]; row < examples.rows.edges[label + 1]; ++row)
      sum += counts(row) * examples.weights[row];
    sums[label] = sum;
  }
  return sums;
}

}  // namespace

Weights::Weights(const Examples& examples)
    : of_row(padded(examples.size())),
      of_class(class_weights(examples, [](std::size_t /*row*/) { return true; })),
      of_real(class_weights(examples, [&](std::size_t row) { return examples.added[row] == 0; })) {
  std::ranges::transform(examples.weights, of_row.begin(), [](double weight) { return static_cast<float>(weight); });
}

Member::Member(const Examples& examples, const Weights& weights, const Part& part, std::vector<Binned> binned,
               const Sampling& sampling, std::uint64_t seed)
    : examples_(examples),
      weights_(weights),
      part_(part),
      binned_(std::move(binned)),
      sampling_(sampling),
      draws_(seed),
      learners_(std::ranges::count(part.roles, Role::learn)),
      odds_(examples.size(), class_weights(examples, [&](std::size_t row) { return part.roles[row] == Role::learn; })),
      sums_of_firsts_(examples.rows.classes()) {
  const Rows& rows = examples.rows;
  std::vector<float> learnt = weights.of_row;
  judges_.reserve(std::ranges::count(part.roles, Role::judge));
  for (std::uint32_t row = 0; row < examples.size(); ++row) {
    if (part.roles[row] != Role::learn) learnt[row] = 0;
    if (part.roles[row] != Role::judge) continue;
    // A judge also stands for its class's added rows, so that the loss has the balance that the trees learn.
    const std::size_t label = examples.label(row);
    judges_.push_back(
        {row, static_cast<float>(examples.weights[row] * weights.of_class[label] / weights.of_real[label])});
  }
  for (std::size_t label = rows.first_scored(); label < rows.classes(); ++label) {
    trees.push_back({Fork{.share = 1, .answer = odds_.base(label)}});
    sums_of_firsts_[label] = sum_derivatives({learnt, odds_.take(label), rows.edges[label], rows.edges[label + 1]})[0];
  }
}

void Member::add_round(const Growth& growth, double eta, Workspace& work) {
  const Rows& rows = examples_.rows;
  for (std::size_t label = rows.first_scored(); label < rows.classes(); ++label) {
    float* odds = odds_.take(label);
    const Binned& binned = binned_[(label - rows.first_scored()) % binned_.size()];
    derive(odds, label, binned, work);
    apply(trees.emplace_back(work.grower.grow(work.sheet, work.derivatives, growth, eta)), binned, odds);
    odds_.put_back(label);
  }
}

// False if the next tree is to see all the rows.
bool Member::draw(const Targets& all, std::size_t label, Drawn& drawn) {
  const auto draw_by = [&](double eagerness, float greatest_chance, std::uint64_t seed) {
    draw_rows(all, part_.roles.data(), static_cast<float>(eagerness), greatest_chance, static_cast<std::uint32_t>(seed),
              drawn);
  };
  const auto learners = static_cast<double>(learners_);
  if (sampling_.rows < 1) {
    constexpr float greatest_chance = 0.9F;  // so that even the worst-fitted rows vary from tree to tree
    draw_by(sampling_.rows * learners / sums_of_firsts_[label], greatest_chance, draws_.bits());
    return true;
  }
  // Skipping pays once two rows in three go, and that is rare while the mean is above four grains.
  if (sums_of_firsts_[label] >= 4 * sampling_.grain * learners) return false;
  draw_by(1 / sampling_.grain, 1, Draws(trees.size()).bits());
  return 3 * drawn.rows.size() < learners_;
}

// Puts the next tree's rows on the sheet, and finds their derivatives.
void Member::derive(float* odds, std::size_t label, const Binned& binned, Workspace& work) {
  const Targets all{weights_.of_row, odds, examples_.rows.edges[label], examples_.rows.edges[label + 1]};
  Drawn& drawn = work.drawn;
  if (draw(all, label, drawn)) {
    const auto place = [&](std::size_t row) -> std::size_t {
      return std::ranges::lower_bound(drawn.rows, row) - drawn.rows.begin();
    };
    differentiate({drawn.weights, drawn.odds.data(), place(all.first), place(all.end)}, work.derivatives);
    work.sheet.fill(binned, drawn.rows, sampling_.columns, sampling_.cuts, draws_);
    work.on_sheet = nullptr;
  } else {
    differentiate(all, work.derivatives);
    if (std::exchange(work.on_sheet, &binned) != &binned) {
      work.all_rows.resize(examples_.size());
      std::iota(work.all_rows.begin(), work.all_rows.end(), 0);
      work.sheet.fill(binned, work.all_rows, sampling_.columns, sampling_.cuts, draws_);
    }
  }
  sums_of_firsts_[label] = work.derivatives.first_unit * 0x1p30;
}

void Member::apply(const BinTree& tree, const Binned& binned, float* odds) const {
  std::vector<float> factors(tree.size());
  std::ranges::transform(tree, factors.begin(),
                         [](const Fork& fork) { return static_cast<float>(std::exp(fork.answer)); });
  const std::unique_ptr shortcut = shortcut_of(tree, examples_.size());
  Leaves leaves;
  for (std::size_t first = 0; first < examples_.size(); first += stretch) {
    const std::size_t count = std::min(stretch, examples_.size() - first);
    find_leaves(tree, shortcut.get(), binned.bins_of_feature, first, count, leaves);
#pragma GCC unroll 4
    for (std::size_t i = 0; i < count; ++i) odds[first + i] *= factors[leaves[i]];
  }
}

double Member::loss() const {
  double sum = 0;
  for (const auto& [row, weight] : judges_) sum += weight * std::log(1.0 + odds_.against(row, examples_.label(row)));
  return sum;
}

}  // namespace skewbench::trees::gradient
