// How a study's cells map to the cache.
#pragma once

#include <string>
#include <vector>

#include "core/cell.hpp"
#include "core/hash.hpp"
#include "core/lists.hpp"
#include "core/outline.hpp"

namespace skewbench::store {

// Hashes of all that the cells of one method on one data set depend on. No name is among it.
struct Ingredients {
  std::string data;
  std::string protocol;  // the split, scaling, tuning, seed and pipeline revision
  std::string settings;
  std::string code;  // the plugins' binaries, and what they load

  std::string key() const { return core::sha256({data, protocol, settings, code}).substr(0, 32); }
};

// The cells of one method on one data set: one for each split.
struct Series {
  std::uint32_t dataset = 0;
  std::uint32_t method = 0;
  Ingredients ingredients;
  std::vector<core::WrittenList> parameters;  // the sampler's, then the classifier's
  std::vector<std::uint32_t> shards;          // the shard of each split, from 1; empty unless the study is split
};

struct Layout {
  core::Outline outline;
  std::vector<std::vector<core::Split>> splits;  // for each data set
  std::vector<Series> series;                    // by data set, then method
  std::uint32_t shards = 0;
};

}  // namespace skewbench::store
