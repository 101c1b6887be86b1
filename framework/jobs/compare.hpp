// Bringing a result folder up to date with a plan.
#pragma once

#include <memory>

#include "run/workload.hpp"
#include "store/folder.hpp"

namespace skewbench::jobs {

// The study that a folder holds, if any.
std::optional<core::Outline> stored_outline(const std::filesystem::path& folder);

// Whether a plan is the stored study again, perhaps changed: the same study file, or the same data sets or more or
// fewer.
bool continues(const study::Plan& plan, const core::Outline& stored);

// Adds what only a study that is stored needs: the folder's origin, and each table's difficulty.
void complete_outline(study::Plan& plan, const std::filesystem::path& folder);

// How many of the plan's cells another result folder has, and why not more.
std::string describe_reusable(const study::Plan& plan, const std::filesystem::path& other);

// Copies the cells of the plan, or of one shard's methods, from the folders that the study reuses.
void take_reusable(const study::Plan& plan, std::optional<store::Shard> shard, store::Store& store);

// What a run would do. It writes nothing.
run::Workload preview(const study::Plan& plan, const std::filesystem::path& folder, std::optional<store::Shard> shard);

// The folder stays held while this lives.
struct Comparison {
  store::FolderLock lock;
  std::unique_ptr<store::Store> store;
  std::size_t computed = 0;
  std::size_t failed = 0;
  bool interrupted = false;
};

// Stores the plan's layout and computes the cells that the folder lacks, or one shard's, committing as they come.
Comparison compare(const study::Plan& plan, const std::filesystem::path& folder, std::optional<store::Shard> shard,
                   unsigned workers, const study::Tell& tell);

}  // namespace skewbench::jobs
