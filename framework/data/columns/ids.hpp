// Columns that seem to name rows, entities or folds instead of describing them.
#pragma once

#include "data/grid.hpp"

namespace skewbench::data {

struct IdLike {
  std::string reason;  // to follow "Left out X: "
  bool repeats = false;
  bool usable = false;  // as a category, like a merchant's or a product's
};
std::optional<IdLike> find_id_like(const Grid& grid, std::size_t column, const Profile& profile);
IdLike repeating_id(const Grid& grid, std::size_t column, std::size_t distinct);

// Whether so many different values make a category that is target-encoded, and no id.
inline bool are_many_levels(std::size_t distinct, const Profile& profile) {
  return distinct > core::most_indicators && 10 * distinct <= 9 * profile.values();
}

// The words of patient_id, patientID or "Patient id", in lower case.
Names words_of(std::string_view name);

}  // namespace skewbench::data
