// SMOTE's rows for one class, made afresh for each round of boosting. A new row is x + u·(x′ − x), with x its seed, x′
// one of the seed's nearest rows in the class, and u ~ U(0, 1). No row seeds two more than another does.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "draws.hpp"
#include "rows.hpp"

namespace skewbench::trees {

class Synthesizer {
 public:
  struct NewRow {
    const double* values;
    std::size_t seed;  // its place among all the rows
  };

  // A small class has fewer neighbours, and a single row is copied.
  Synthesizer(const Rows& rows, std::size_t label, std::size_t count, std::size_t neighbours);

  // Where make() puts each row.
  const double* row(std::size_t i) const { return &values_[i * columns_]; }

  // They last until the next call.
  std::span<const NewRow> make(Draws& draws);

 private:
  RowList members_;
  std::size_t first_;  // the first member's place among all the rows
  std::size_t columns_;
  std::size_t neighbours_;
  std::vector<std::ptrdiff_t> nearest_;  // member after member
  std::vector<std::size_t> seeds_;       // each member once
  std::vector<double> values_;
  std::vector<NewRow> made_;
};

}  // namespace skewbench::trees
