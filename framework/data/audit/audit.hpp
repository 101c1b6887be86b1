// Whether the scores of a table could be trusted: the checks for leaks, dependent rows and over-sampling.
// Each measures a bounded excerpt of the rows with fixed seeds, so a table always gets the same findings.
#pragma once

#include <functional>

#include "core/dataset.hpp"

namespace skewbench::data::audit {

// The rows of a column whose text is looked at, unless a remedy needs them all.
inline constexpr std::size_t most_texts = 20'000;

// A column that is no feature: an id, a date or text, or one that the user dropped. Its rows may depend on it still.
struct Aside {
  std::string name;
  std::vector<double> cells;  // of each row, as formats::CellParser gives them; none if it was dropped
  std::function<std::vector<std::string>(std::size_t count)> texts;  // of the first rows; there may be fewer

  bool is_dropped() const { return cells.empty(); }
};

// What the file and the options say beyond the data set.
struct Context {
  std::vector<Aside> asides;
  std::vector<double> label_numbers;  // the label's cells, if it has more than two values; NaN for a word
  std::vector<std::string> declared;  // the features whose kind the user gave, which therefore name no entity
  bool keep_apart = true;             // false leaves dependent rows to be shuffled
};

// Adds to the findings of a data set that is otherwise complete. Copies and the rows of a repeated id become groups.
void examine(core::Dataset& dataset, const Context& context);

}  // namespace skewbench::data::audit
