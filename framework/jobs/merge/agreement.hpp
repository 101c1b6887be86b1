// Whether the results of two folders can stand in one table.
#pragma once

#include "store/store.hpp"

namespace skewbench::jobs {

struct StoredStudy {
  std::string folder;
  const store::Store& store;
  store::Layout layout;

  // Whether its settings of tuning matter to any cell.
  bool tunes() const;
};

// Of a parameter: 1 and 1.0 are one value.
bool same_value(const std::string& one, const std::string& other);

// Refuses, by name, another seed, scaling or tuning; a data set with other rows or splits; and a name that stands for
// other parameters or other code.
void require_agreement(const StoredStudy& one, const StoredStudy& other);

}  // namespace skewbench::jobs
