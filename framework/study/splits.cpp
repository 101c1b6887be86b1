#include "study/splits.hpp"

#include "core/random.hpp"
#include "study/splits/dealing.hpp"
#include "study/splits/timeline.hpp"

namespace skewbench::study {
namespace {

using core::Protocol;

Partition hold_out(const core::Rows& rows, const auto& folds, std::uint32_t fold) {
  Partition partition;
  for (std::size_t i = 0; i < rows.size(); ++i)
    (folds[i] == fold ? partition.test : partition.train).push_back(rows[i]);
  return partition;
}

Partition split_in_time(const core::Dataset& dataset, const core::Rows& rows, std::uint32_t count, std::uint32_t fold) {
  const Timeline::Blocks blocks = Timeline(dataset, rows).cut(count);
  Partition partition;
  for (const std::uint32_t row : rows)
    if (dataset.times[row] <= blocks[fold + 1].time)
      (dataset.times[row] <= blocks[fold].time ? partition.train : partition.test).push_back(row);
  return partition;
}

}  // namespace

std::uint64_t Seeds::outer_split() const { return core::derive_seed(study, {0, repeat}); }
std::uint64_t Seeds::inner_split() const { return core::derive_seed(study, {1, repeat, fold}); }
std::uint64_t Seeds::outer_fit() const { return core::derive_seed(study, {2, repeat, fold}); }
std::uint64_t Seeds::inner_fit(std::uint32_t inner) const { return core::derive_seed(study, {3, repeat, fold, inner}); }

core::Rows training_rows(const core::Dataset& dataset) {
  return dataset.held_out.empty() ? dataset.all_rows() : hold_out(dataset.all_rows(), dataset.held_out, 1).train;
}

Partition outer_split(const core::Dataset& dataset, const Protocol& protocol, const Seeds& seeds) {
  if (protocol.kind == Protocol::Scheme::draws) return draw(dataset, protocol, seeds.outer_split());
  const core::Rows rows = dataset.all_rows();
  if (protocol.kind == Protocol::Scheme::holdout) return hold_out(rows, dataset.held_out, 1);
  if (protocol.kind == Protocol::Scheme::time_blocks) return split_in_time(dataset, rows, protocol.folds, seeds.fold);
  if (protocol.kind == Protocol::Scheme::given_folds) return hold_out(rows, dataset.folds, seeds.fold);
  return hold_out(rows, deal(dataset, rows, protocol.folds, seeds.outer_split()), seeds.fold);
}

std::uint32_t count_inner_splits(const core::Dataset& dataset, const Partition& outer, std::uint32_t wanted) {
  if (!outer.tune.empty()) return 1;
  if (!dataset.times.empty()) return Timeline(dataset, outer.train).most_splits(wanted);
  const auto count = std::min<std::size_t>(wanted, std::ranges::min(count_units(dataset, outer.train)));
  return count < 2 ? 0 : count;
}

Partition inner_split(const core::Dataset& dataset, const Partition& outer, std::uint32_t count, std::uint32_t inner,
                      const Seeds& seeds) {
  if (!outer.tune.empty()) return {outer.train, {}, outer.tune};
  if (!dataset.times.empty()) return split_in_time(dataset, outer.train, count, inner);
  return hold_out(outer.train, deal(dataset, outer.train, count, seeds.inner_split()), inner);
}

core::Labels labels_of(const core::Dataset& dataset, const core::Rows& rows) {
  core::Labels labels(rows.size());
  std::ranges::transform(rows, labels.begin(), [&](std::uint32_t row) { return dataset.labels[row]; });
  return labels;
}

std::vector<double> weights_of(const core::Dataset& dataset, const core::Rows& rows) {
  if (dataset.weights.empty()) return {};
  std::vector<double> weights(rows.size());
  std::ranges::transform(rows, weights.begin(), [&](std::uint32_t row) { return dataset.weights[row]; });
  return weights;
}

}  // namespace skewbench::study
