// In a large table a small node's keys lie far apart, and each costs a trip to memory. So a subtree may grow on a copy
// of its own keys, which stays in the cache.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <numeric>
#include <span>
#include <vector>

#include "table.hpp"

namespace skewbench::trees {

// The keys of a table or of a copy, column after column.
struct KeyView {
  const Key* keys;
  std::size_t rows;
  const std::int32_t* table_rows;  // where a copy's rows are in the table
  std::size_t most_to_copy = 0;    // rows

  // A copy is a quarter of its source at most, and fits a nearer cache than that does.
  KeyView(const Key* first, std::size_t row_count, std::size_t columns, const std::int32_t* places = nullptr)
      : keys(first), rows(row_count), table_rows(places) {
    constexpr std::size_t near_cache = std::size_t{1} << 16;  // in keys
    constexpr std::size_t far_cache = std::size_t{1} << 20;
    if (rows * columns > far_cache)
      most_to_copy = std::min(far_cache / columns, rows / 4);
    else if (rows * columns > 4 * near_cache)
      most_to_copy = near_cache / columns;
  }

  const Key* of(std::size_t column) const { return keys + column * rows; }
  std::int32_t in_table(std::int32_t row) const { return table_rows != nullptr ? table_rows[row] : row; }
};

class KeyCopy {
 public:
  // The rows are renumbered, as they are in the copy.
  KeyCopy(const KeyView& source, std::span<std::int32_t> rows, std::size_t columns)
      : columns_(columns), keys_(std::make_unique_for_overwrite<Key[]>(rows.size() * columns)), places_(rows.size()) {
    Key* next = keys_.get();
    for (std::size_t column = 0; column < columns; ++column) {
      const Key* keys = source.of(column);
      for (const std::int32_t row : rows) *next++ = keys[row];
    }
    std::ranges::transform(rows, places_.begin(), [&](std::int32_t row) { return source.in_table(row); });
    std::iota(rows.begin(), rows.end(), 0);
  }

  KeyView view() const { return {keys_.get(), places_.size(), columns_, places_.data()}; }

 private:
  std::size_t columns_;
  std::unique_ptr<Key[]> keys_;
  std::vector<std::int32_t> places_;
};

}  // namespace skewbench::trees
