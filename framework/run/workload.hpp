// Which of a plan's cells still have to be computed, and why.
#pragma once

#include <map>

#include "store/store.hpp"
#include "study/plan.hpp"

namespace skewbench::run {

struct Workload {
  std::vector<study::CellId> to_compute;
  std::size_t reused = 0;
  std::map<std::string, std::size_t> reasons;  // for the cells that are not reused
  std::string changed_file;                    // one that stored cells were computed from, if there is one

  // "30 cells: 20 reused, 10 to compute (10 since the data changed)".
  std::string describe() const;
};

// What some stores hold of a plan. They are read one at a time, since a study may have thousands of shards.
struct Stored {
  std::map<std::pair<std::string, std::string>, store::Ingredients> ingredients;   // by data set and method
  std::map<std::string, std::map<store::Store::Position, core::Status>> statuses;  // by key; a success prevails
  std::map<std::string, std::string> changed_files;  // by key: a file that its method read, and that has changed since

  Stored& add(const study::Plan& plan, const store::Store& store);
};

// What is left to do in a folder's main store, which forgets the cells whose method read a file that has changed.
Workload renew(const study::Plan& plan, store::Store& store);

// Of all the cells, or of one shard's.
Workload find_workload(const study::Plan& plan, const Stored& stored,
                       std::optional<std::uint32_t> shard = std::nullopt);

}  // namespace skewbench::run
