// What each column of a grid holds, and whether that marks it as an id.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "data/grid.hpp"

namespace skewbench::data {

struct Profile {
  std::size_t numbers = 0;
  std::size_t words = 0;
  std::vector<std::size_t> word_counts;  // by code, for the words that the grid keeps
  double lowest = std::numeric_limits<double>::infinity();
  double highest = -std::numeric_limits<double>::infinity();
  bool fractions = false;

  std::size_t values() const { return numbers + words; }
};

// One for each column.
std::vector<Profile> profile_columns(const Grid& grid);

// Gaps aside.
std::size_t count_distinct(const Grid& grid, std::size_t column);

// Why a column seems to name rows, entities or folds instead of describing them.
struct IdLike {
  std::string reason;  // to follow "Left out X: "
  bool repeats = false;
};
std::optional<IdLike> find_id_like(const Grid& grid, std::size_t column, const Profile& profile);
IdLike repeating_id(const Grid& grid, std::size_t column, std::size_t distinct);

}  // namespace skewbench::data
