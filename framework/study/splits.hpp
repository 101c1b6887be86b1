// Which rows train and which test. Splits depend on the labels, groups, times and seed alone, so every method sees
// the same ones.
#pragma once

#include <cstdint>

#include "core/cell.hpp"
#include "core/dataset.hpp"
#include "core/outline.hpp"

namespace skewbench::study {

// Each in the file's order.
struct Partition {
  core::Rows train;
  core::Rows tune;  // a draw's own tuning rows; otherwise empty
  core::Rows test;
};

// The seeds of one repeat and outer fold.
struct Seeds {
  std::uint64_t study = 1;
  std::uint32_t repeat = 0;
  std::uint32_t fold = 0;

  std::uint64_t outer_split() const;
  std::uint64_t inner_split() const;
  std::uint64_t outer_fit() const;
  std::uint64_t inner_fit(std::uint32_t inner) const;
};

// The protocol as it applies to this data set, whose holdout, times or given folds come before drawn folds.
// Refuses one that cannot give every part two classes.
core::Protocol settle_protocol(const core::Dataset& dataset, core::Protocol protocol);

// What a user would not expect of a settled protocol.
std::vector<std::string> protocol_notices(const core::Dataset& dataset, const core::Protocol& protocol);

// Those that a model to be saved learns from: all but the holdout.
core::Rows training_rows(const core::Dataset& dataset);

Partition outer_split(const core::Dataset& dataset, const core::Protocol& protocol, const Seeds& seeds);

// How many inner splits tune on this partition: 1 where it has tuning rows, else `wanted` folds or as many as can have
// two classes. 0 if that is fewer than two; in time, where blocks are tested in turn, one will do.
std::uint32_t count_inner_splits(const core::Dataset& dataset, const Partition& outer, std::uint32_t wanted);

// The notice for a study that must tune on `count` inner splits. Refuses 0.
std::string explain_fewer_inner_splits(const core::Dataset& dataset, std::uint32_t count, std::uint32_t wanted);

// With times, only earlier rows train, and the first block is never tested.
Partition inner_split(const core::Dataset& dataset, const Partition& outer, std::uint32_t count, std::uint32_t inner,
                      const Seeds& seeds);

core::Labels labels_of(const core::Dataset& dataset, const core::Rows& rows);

// Empty where all are 1.
std::vector<double> weights_of(const core::Dataset& dataset, const core::Rows& rows);

}  // namespace skewbench::study
