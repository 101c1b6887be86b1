// Rows in order of time, cut into blocks: each split tests one block, and trains on all the earlier ones.
#pragma once

#include <optional>

#include "core/dataset.hpp"

namespace skewbench::study {

class Timeline {
 public:
  // Where a block ends.
  struct End {
    double time = 0;
    std::size_t rows = 0;        // up to and with that time
    std::size_t run_start = 0;   // the rows before the last run of one class,
    std::uint8_t run_class = 0;  // and that class
  };
  using Blocks = std::vector<End>;

  Timeline(const core::Dataset& dataset, const core::Rows& rows);

  std::size_t count_times() const { return ends_.size(); }

  // One more than `splits`, of about equal size and never cut between equal times; none if there are too few times.
  // A single cut moves from the middle as far as it must to leave two classes on each side.
  Blocks cut(std::uint32_t splits) const;

  // The most splits, up to `wanted`, whose blocks all have two classes. It may be 0.
  std::uint32_t most_splits(std::uint32_t wanted) const;

 private:
  std::vector<End> ends_;  // of each time
};

// The first block that has a single class, and that class.
std::optional<std::pair<std::size_t, std::uint8_t>> find_single_class(const Timeline::Blocks& blocks);

}  // namespace skewbench::study
