// A result folder's stores as one study, which a store that was copied in under a shard's name is no part of.
#pragma once

#include <filesystem>

#include "core/error.hpp"
#include "store/store.hpp"

namespace skewbench::store {

// The Outline::origin of a folder in which this is the first study. Each later one inherits it.
std::string origin_of(const Layout& layout);

// Folding a shard in may replace the folder's study. So this refuses one of another study, unless it was run here.
void refuse_foreign_shards(const std::filesystem::path& folder);

// The folder's own store, if it has one, and then those of its shards.
std::vector<std::filesystem::path> store_files(const std::filesystem::path& folder);

core::Refusal no_results(const std::filesystem::path& folder);

// A result folder's study, which leaves the folder as it is: its shards meet in a temporary store.
class ReadOnlyFolder {
 public:
  // Refuses a folder without results.
  explicit ReadOnlyFolder(const std::filesystem::path& folder);

  const Store& store() const { return *store_; }

 private:
  std::optional<ScratchFile> scratch_;
  std::optional<Store> store_;
};

}  // namespace skewbench::store
