// A result folder: its store, the stores of its shards, and who may use them.
#pragma once

#include <filesystem>
#include <vector>

#include "core/files.hpp"
#include "store/store.hpp"

namespace skewbench::store {

inline constexpr std::uint32_t most_shards = 10'000;

struct Shard {
  std::uint32_t number = 1;  // from 1
  std::uint32_t count = 1;
};

std::filesystem::path store_file(const std::filesystem::path& folder);
std::filesystem::path store_file(const std::filesystem::path& folder, Shard shard);

// The shards that have a store in the folder.
std::vector<Shard> stored_shards(const std::filesystem::path& folder);

// Whether a path within a folder is that of a store, its journal or the lock.
bool is_store_file(const std::filesystem::path& relative);

// Whether the folder has a store of either kind.
bool has_results(const std::filesystem::path& folder);

// A hold on a folder, which is made if need be. The kernel drops it when the process ends, so it is never stale.
// Each kind of hold is refused while another process has one that conflicts.
class FolderLock {
 public:
  // Excludes all else.
  static FolderLock for_run(const std::filesystem::path& folder);

  // Excludes a run and the same shard. Waits for a report that is folding this shard in.
  static FolderLock for_shard(const std::filesystem::path& folder, Shard shard);

  // Excludes a run and another report.
  static FolderLock for_report(const std::filesystem::path& folder);

  // Moves the shards' cells into the folder's store. The file of a shard that is not running is then removed.
  // Not for a shard's hold.
  void fold_shards_into(Store& store) const;

 private:
  FolderLock(std::filesystem::path folder, std::int64_t first, std::int64_t length, std::string_view user);
  bool set(short type, std::int64_t first, std::int64_t length) const;

  std::filesystem::path folder_;
  core::Descriptor file_;
  bool whole_;
};

}  // namespace skewbench::store
