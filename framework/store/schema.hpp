// The tables of a store, and their version.
#pragma once

#include "store/sqlite.hpp"

namespace skewbench::store {

// False for an empty file. Refuses one that is damaged, newer, or another program's, without writing to it.
bool has_schema(const Database& database);

void create_schema(const Database& database);

}  // namespace skewbench::store
