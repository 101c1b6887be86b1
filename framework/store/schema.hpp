// The tables of a store, and their version.
#pragma once

#include "store/database.hpp"

namespace skewbench::store {

// Every released version must open in every later one. To change a table, raise this, add a step to upgrade(), and keep
// a store of the new version under tests/compat. A new member of a JSON column needs only a default.
inline constexpr std::int64_t newest_version = 3;

// 0 for an empty file. Refuses one that is newer or another program's, without writing to it.
std::int64_t read_version(const Database& database);

// Brings an empty file or a store of any version to the newest one, within the open transaction.
void upgrade(const Database& database);

// Each refuses damage: anywhere in the file, or in the cells of one key.
void check_whole(const Database& database);
void check_cells(const Database& database, const std::string& key);

}  // namespace skewbench::store
