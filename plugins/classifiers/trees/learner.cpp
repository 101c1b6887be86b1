#include "learner.hpp"

#include <algorithm>
#include <atomic>
#include <numeric>
#include <skewbench/sdk/threads.hpp>

namespace skewbench::trees {
namespace {

bool all_equal(std::span<const double> values) {
  return std::adjacent_find(values.begin(), values.end(), std::not_equal_to()) == values.end();
}

// Turns one class's weights into whole units, and returns a unit's worth. Equal weights lose nothing; others are
// rounded up to 2^-30 of their sum.
double to_units(std::span<const double> weights, std::int32_t* units) {
  if (all_equal(weights)) {
    std::fill_n(units, weights.size(), weights[0] > 0);
    return weights[0];
  }
  const double worth = std::reduce(weights.begin(), weights.end()) * 0x1p-30;
  const double scale = 1 / worth;
  for (const double weight : weights) *units++ = static_cast<std::int32_t>(weight * scale) + (weight > 0);
  return worth;
}

}  // namespace

std::size_t Training::minority() const {
  std::size_t least = rows.size();
  for (std::size_t label = 0; label < rows.classes(); ++label) least = std::min(least, rows.size_of(label));
  return least;
}

Chosen all_rows(const Training& training) {
  Chosen rows(training.rows.size());
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

Chosen UnderSampler::draw(Draws& draws) {
  const std::size_t each = training_.minority();
  Chosen rows;
  rows.reserve(training_.balanced_size());
  for (std::size_t label = 0; label < training_.rows.classes(); ++label) {
    const std::span pool = training_.rows.of_class(pool_, label);
    if (pool.size() > each)
      for (std::size_t i = 0; i < each; ++i) std::swap(pool[i], pool[i + draws.below(pool.size() - i)]);
    rows.insert(rows.end(), pool.data(), pool.data() + each);
  }
  return rows;
}

void Learner::choose(const Chosen& rows) {
  const Rows& all = training_.rows;
  if (shared_ == nullptr) {
    own_rows_ = {all.columns};
    for (const std::size_t row : rows) own_rows_.add(all.values[row], all.labels[row]);
    return choose(own_rows_, own_table_.emplace(own_rows_, training_.shape.joins_runs(), 1));
  }
  sample_.rows = rows;
  sample_.edges.clear();
  for (const std::size_t edge : all.edges)
    sample_.edges.push_back(std::ranges::partition_point(rows, [&](std::size_t row) { return row < edge; }) -
                            rows.begin());
}

void Learner::choose(const Rows& rows, const Table& table) {
  sample_.rows.resize(rows.size());
  std::iota(sample_.rows.begin(), sample_.rows.end(), 0);
  sample_.edges = rows.edges;
  rows_ = &rows;
  table_ = &table;
}

void Learner::weigh(std::span<const double> weights) {
  sample_.units.resize(weights.size());
  sample_.worth.clear();
  for (std::size_t label = 0; label + 1 < sample_.edges.size(); ++label) {
    const std::size_t first = sample_.edges[label];
    sample_.worth.push_back(to_units(weights.subspan(first, sample_.edges[label + 1] - first), &sample_.units[first]));
  }
}

Tree Learner::grow(std::span<const double> weights, Draws& draws) {
  weigh(weights);
  return trees::grow(*rows_, *table_, sample_, training_.shape, draws, workspace_);
}

Tree Learner::grow_on(const Chosen& rows, Draws& draws) {
  choose(rows);
  weights_.resize(rows.size());
  std::ranges::transform(rows, weights_.begin(), [&](std::size_t row) { return training_.weights[row]; });
  const Rows& all = training_.rows;
  if (shared_ == nullptr || training_.shape.min_leaf > 1 || 16 * rows.size() < all.size()) return grow(weights_, draws);

  // Where leaves count no rows, one that was drawn twice can be one of twice the weight. The table is then read in
  // order, too. That is worth a pass over all the rows unless few were drawn.
  weigh(weights_);
  if (merged_.rows.empty()) merged_ = {all_rows(training_), {}, all.edges, {}};
  merged_.worth = sample_.worth;
  merged_.units.assign(all.size(), 0);
  for (std::size_t i = 0; i < rows.size(); ++i) merged_.units[rows[i]] += sample_.units[i];
  return trees::grow(*rows_, *table_, merged_, training_.shape, draws, workspace_);
}

Tree Learner::grow_on_bootstrap(Draws& draws) {
  const std::span weights(training_.weights);
  if (sample_.rows.empty()) {
    choose(all_rows(training_));
    for (std::size_t label = 0; label < training_.rows.classes(); ++label) {
      const std::span of_class = training_.rows.of_class(weights, label);
      weighs_by_class_ = weighs_by_class_ && all_equal(of_class);
      sample_.worth.push_back(of_class[0]);
    }
  }
  sample_.units.assign(weights.size(), 0);
  Draws own = draws;  // which stays in a register
  for (std::size_t i = 0; i < weights.size(); ++i) ++sample_.units[own.below(weights.size())];
  draws = own;
  if (weighs_by_class_) return trees::grow(*rows_, *table_, sample_, training_.shape, draws, workspace_);
  weights_.resize(weights.size());
  std::ranges::transform(weights, sample_.units, weights_.begin(), std::multiplies());
  return grow(weights_, draws);
}

void for_each_member(const Training& training, const Table* table, std::size_t members,
                     const std::function<void(Learner&, std::size_t, Draws&)>& make) {
  std::vector<std::uint64_t> seeds(members);
  std::ranges::generate(seeds, [draws = Draws(training.seed)]() mutable { return draws.bits(); });
  std::atomic<std::size_t> next = 0;
  parallel_for(std::min(threads(), members), [&](std::size_t /*worker*/) {
    Learner learner(training, table);
    for (std::size_t member = next++; member < members; member = next++) {
      Draws draws(seeds[member]);
      make(learner, member, draws);
    }
  });
}

}  // namespace skewbench::trees
